description: The skirmish's game with alliances, a wonder, shipments, a market and words.
extends: classic

founding: {cost: {wood: 2000, stone: 1600, steel: 800}, growth: 1.5}
units:  # these, and the rampart, keep the nations even among diplomats
  spearman: {defence: {infantry: 11}}
  swordsman: {defence: {infantry: 33}}
  horse_archer: {defence: {siege: 55, cavalry: 70, infantry: 95}}
  ram: {attack: 80, speed: 8}  # or help would always reach a wonder first

buildings:
  rampart: {protection: 0.065}
  marketplace: {exchange: 0.5, bonus_growth: 0.03}  # more would let the market be milked
  wonder:
    icon: 🗼
    max_level: 20
    cost: {wood: 4600, stone: 4200, steel: 2700}
    cost_growth: 0.02
    seconds: 200
    requires: {town_hall: 5}

nations:
  kingdom:
    buildings: [town_hall, command_centre, lumberjack_hut, quarry, steel_mine, warehouse, tavern,
                marketplace, barracks, stables, siege_workshop, wall, wonder]
  horde:  # here it has walls and rams, or it could neither keep a wonder nor stop one
    description: Fast riders who carry the most loot.
    units: [spy, woodcutter, spearman, outrider, horse_archer, ram, conqueror]
    buildings: [town_hall, command_centre, lumberjack_hut, quarry, steel_mine, warehouse, tavern,
                marketplace, barracks, stables, siege_workshop, wall, wonder]
  highlanders:
    buildings: [town_hall, command_centre, lumberjack_hut, quarry, steel_mine, warehouse, tavern,
                marketplace, barracks, siege_workshop, rampart, wonder]

alliances: {max_size: 3, invitation_seconds: 200, notice_seconds: 300}
wonder: {building: wonder, tenure_seconds: 900, rams_per_level: 2}
shipments: {merchants: 2, load: 1000, speed: 15}
market: {prices: {steel: 1.4}, depth: 100000, fee: 0.05, recovery_seconds: 300}
words: [peace, help, strike, feed]
protection_seconds: 600
combat: {morale: true}
loyalty: {drop: 70, regrowth_seconds: 30, after_capture: 50}
