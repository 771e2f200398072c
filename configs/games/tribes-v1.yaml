# Whatever is not marked "ours" is Travian's. docs/scenarios/index.md has the sources.
description: Travian's three tribes with alliances, a wonder, merchants, loyalty and morale.
extends: tribes-v0

buildings:
  woodcutter: {min_level: 0, bare_production: {wood: 2}}
  clay_pit: {min_level: 0, bare_production: {clay: 2}}
  iron_mine: {min_level: 0, bare_production: {iron: 2}}
  cropland: {min_level: 0, bare_production: {crop: 2}}
  wonder:
    icon: 🗼
    max_level: 30                  # ours: Travian's has 100
    requires: {main_building: 10}  # ours
    cost: {wood: 66700, clay: 69050, iron: 72200, crop: 13200}
    cost_growth: 0   # ours: Travian's 2.75% would outgrow the warehouse at level 5
    seconds: 432000  # ours: long enough for rams to come

nations:
  romans:
    buildings: [woodcutter, clay_pit, iron_mine, cropland, main_building, warehouse, cottages,
                marketplace, barracks, stable, workshop, residence, city_wall, wonder]
  teutons:
    buildings: [woodcutter, clay_pit, iron_mine, cropland, main_building, warehouse, cottages,
                marketplace, barracks, stable, workshop, residence, earth_wall, wonder]
  gauls:
    buildings: [woodcutter, clay_pit, iron_mine, cropland, main_building, warehouse, cottages,
                marketplace, barracks, stable, workshop, residence, palisade, wonder]

armies:
  conquest: {at_most: {conqueror: 4}}  # ours

combat:
  morale: {exponent: 0.2, most: 1.5}
  unharmed_by_scouts: true
  lone_attack: 84.5

protection_seconds: 432000  # 5 days
loyalty:
  drop: 25  # Travian draws 20 to 25, or to 30 for a senator
  regrowth_seconds: 1080000  # that of a level 1 residence, 200 times slower, as marches are
  after_capture: 25  # ours
shipments:
  merchants: 1
  speed: 16   # the Romans', for all
  load: 5000  # ours: journeys are long, and the Romans' 500 would feed nobody

# These four are ours.
alliances: {max_size: 3, invitation_seconds: 864000, notice_seconds: 1296000}  # 10 and 15 days
wonder: {building: wonder, tenure_seconds: 5184000, rams_per_level: 10}  # 60 days
market: {depth: 500000, fee: 0.1, recovery_seconds: 432000}  # 5 days
words: [peace, help, strike, feed]
