# After Travian. Costs, outputs, storage, walls' factors, the units and the combat formula are that
# game's, as github.com/kirilloid/travian gives them. Buildings' times and population, and whatever
# is marked "ours", are not. docs/scenarios/index.md has more.
description: Travian's three tribes, with its costs, blended combat, raids and upkeep in crop.

resources: [wood, clay, iron, crop]
starting_stock: {wood: 750, clay: 750, iron: 750, crop: 750}  # ours
unit_types: [scout, infantry, cavalry]  # siege counts as infantry
sight: 10           # ours
march_speed: 0.005  # ours: a tile is 200 of Travian's fields

buildings:
  woodcutter:
    icon: 🪵
    <<: &field
      {start_level: 5, max_level: 20, cost_growth: 0.67, cost_rounding: 5, population: 0.2,
       seconds: 1500, time_growth: 0.5}
    production:
      wood: &output [5, 9, 15, 22, 33, 50, 70, 100, 145, 200,
                     280, 375, 495, 635, 800, 1000, 1300, 1600, 2000, 2450]
    cost: {wood: 40, clay: 100, iron: 50, crop: 60}
  clay_pit:
    icon: 🏺
    <<: *field
    production: {clay: *output}
    cost: {wood: 80, clay: 40, iron: 80, crop: 50}
  iron_mine:
    icon: ⛏️
    <<: *field
    production: {iron: *output}
    cost: {wood: 100, clay: 80, iron: 30, crop: 60}
  cropland:
    icon: 🌾
    <<: *field
    production: {crop: *output}
    cost: {wood: 70, clay: 90, iron: 70, crop: 20}
  main_building:
    icon: 🏛️
    <<: &building
      {max_level: 20, cost_growth: 0.28, cost_rounding: 5, population: 1, seconds: 6000,
       time_growth: 0.2}
    construction: 1
    bonus_growth: 0.037  # each level takes 3.6% off building times
    command: true
    start_level: 1
    cost: {wood: 70, clay: 40, iron: 60, crop: 20}
  warehouse:  # it is the granary too
    icon: 📦
    <<: *building
    population: 0
    storage:
      wood: &capacity [1200, 1700, 2300, 3100, 4000, 5000, 6300, 7800, 9600, 11800,
                       14400, 17600, 21400, 25900, 31300, 37900, 45700, 55100, 66400, 80000]
      clay: *capacity
      iron: *capacity
      crop: *capacity
    start_level: 5
    cost: {wood: 130, clay: 160, iron: 90, crop: 40}
  cottages:  # ours
    icon: 🛖
    <<: *building
    population: 0
    housing: 100
    bonus_growth: 0.4
    cost_growth: 0.5
    start_level: 1
    max_level: 12
    cost: {wood: 130, clay: 130, iron: 60, crop: 40}
  marketplace:
    icon: ⚖️
    <<: *building
    exchange: 0.6  # ours
    bonus_growth: 0.025
    requires: {main_building: 3}
    cost: {wood: 80, clay: 70, iron: 120, crop: 70}
  barracks:
    icon: ⚔️
    <<: &school {<<: *building, bonus_growth: 0.111}  # each level takes 10% off training times
    recruitment: [legionnaire, praetorian, imperian, clubswinger, spearman, axeman, teuton_scout,
                  phalanx, swordsman]
    requires: {main_building: 3}
    cost: {wood: 210, clay: 140, iron: 260, crop: 120}
  stable:
    icon: 🐎
    <<: *school
    recruitment: [equites_legati, equites_imperatoris, equites_caesaris, paladin, teutonic_knight,
                  pathfinder, theutates_thunder, druidrider, haeduan]
    requires: {barracks: 3}  # ours, like the two below: there is no academy or smithy
    cost: {wood: 260, clay: 140, iron: 220, crop: 100}
  workshop:
    icon: 🔨
    <<: *school
    recruitment: [roman_ram, teuton_ram, gaul_ram]
    requires: {main_building: 5, barracks: 5}
    cost: {wood: 460, clay: 510, iron: 600, crop: 320}
  residence:
    icon: 🏰
    <<: *school
    recruitment: [senator, chief, chieftain]
    requires: {main_building: 5}
    cost: {wood: 580, clay: 460, iron: 350, crop: 180}
  city_wall:
    icon: 🧱
    <<: *building
    protection: 0.03
    cost: {wood: 70, clay: 90, iron: 170, crop: 70}
  earth_wall:
    icon: ⛰️
    <<: *building
    protection: 0.02
    cost: {wood: 120, clay: 200, crop: 80}
  palisade:
    icon: 🚧
    <<: *building
    protection: 0.025
    cost: {wood: 160, clay: 100, iron: 80, crop: 60}

units:  # roles and requirements are ours
  legionnaire:
    {type: infantry, role: attacker, cost: {wood: 120, clay: 100, iron: 150, crop: 30},
     attack: 40, defence: {infantry: 35, cavalry: 50}, speed: 6, carry: 50,
     population: 1, upkeep: {crop: 1}, seconds: 2000, icon: 🗡️}
  praetorian:
    {type: infantry, role: defender, cost: {wood: 100, clay: 130, iron: 160, crop: 70},
     attack: 30, defence: {infantry: 65, cavalry: 35}, speed: 5, carry: 20,
     population: 1, upkeep: {crop: 1}, seconds: 2200, icon: 🛡️}
  imperian:
    {type: infantry, role: attacker, cost: {wood: 150, clay: 160, iron: 210, crop: 80},
     attack: 70, defence: {infantry: 40, cavalry: 25}, speed: 7, carry: 50,
     population: 1, upkeep: {crop: 1}, seconds: 2400, requires: {barracks: 3}, icon: ⚔️}
  equites_legati:
    {type: scout, role: scout, cost: {wood: 140, clay: 160, iron: 20, crop: 40},
     attack: 35, defence: {scout: 20}, speed: 16, carry: 0,
     population: 2, upkeep: {crop: 2}, seconds: 1700, icon: 🔭}
  equites_imperatoris:
    {type: cavalry, role: attacker, cost: {wood: 550, clay: 440, iron: 320, crop: 100},
     attack: 120, defence: {infantry: 65, cavalry: 50}, speed: 14, carry: 100,
     population: 3, upkeep: {crop: 3}, seconds: 3300, requires: {stable: 3}, icon: 🐎}
  equites_caesaris:
    {type: cavalry, role: attacker, cost: {wood: 550, clay: 640, iron: 800, crop: 180},
     attack: 180, defence: {infantry: 80, cavalry: 105}, speed: 10, carry: 70,
     population: 4, upkeep: {crop: 4}, seconds: 4400, requires: {stable: 5}, icon: 🏇}
  roman_ram:
    {type: infantry, role: ram, cost: {wood: 900, clay: 360, iron: 500, crop: 70},
     attack: 60, defence: {infantry: 30, cavalry: 75}, speed: 4, carry: 0,
     population: 3, upkeep: {crop: 3}, seconds: 4600, icon: 🐏}
  senator:
    {type: infantry, role: conqueror, cost: {wood: 30750, clay: 27200, iron: 45000, crop: 37500},
     attack: 50, defence: {infantry: 40, cavalry: 30}, speed: 4, carry: 0,
     population: 5, upkeep: {crop: 5}, seconds: 90700, icon: 👑}
  clubswinger:
    {type: infantry, role: attacker, cost: {wood: 95, clay: 75, iron: 40, crop: 40},
     attack: 40, defence: {infantry: 20, cavalry: 5}, speed: 7, carry: 60,
     population: 1, upkeep: {crop: 1}, seconds: 900, icon: 🏏}
  spearman:
    {type: infantry, role: defender, cost: {wood: 145, clay: 70, iron: 85, crop: 40},
     attack: 10, defence: {infantry: 35, cavalry: 60}, speed: 7, carry: 40,
     population: 1, upkeep: {crop: 1}, seconds: 1400, icon: 🔱}
  axeman:
    {type: infantry, role: attacker, cost: {wood: 130, clay: 120, iron: 170, crop: 70},
     attack: 60, defence: {infantry: 30, cavalry: 30}, speed: 6, carry: 50,
     population: 1, upkeep: {crop: 1}, seconds: 1500, requires: {barracks: 3}, icon: 🪓}
  teuton_scout:
    {type: scout, role: scout, cost: {wood: 160, clay: 100, iron: 50, crop: 50},
     attack: 35, defence: {scout: 20}, speed: 9, carry: 0,
     population: 1, upkeep: {crop: 1}, seconds: 1400, requires: {barracks: 3}, icon: 🔭}
  paladin:
    {type: cavalry, role: defender, cost: {wood: 370, clay: 270, iron: 290, crop: 75},
     attack: 55, defence: {infantry: 100, cavalry: 40}, speed: 10, carry: 110,
     population: 2, upkeep: {crop: 2}, seconds: 3000, requires: {stable: 3}, icon: 🐴}
  teutonic_knight:
    {type: cavalry, role: attacker, cost: {wood: 450, clay: 515, iron: 480, crop: 80},
     attack: 150, defence: {infantry: 50, cavalry: 75}, speed: 9, carry: 80,
     population: 3, upkeep: {crop: 3}, seconds: 3700, requires: {stable: 5}, icon: 🏇}
  teuton_ram:
    {type: infantry, role: ram, cost: {wood: 1000, clay: 300, iron: 350, crop: 70},
     attack: 65, defence: {infantry: 30, cavalry: 80}, speed: 4, carry: 0,
     population: 3, upkeep: {crop: 3}, seconds: 4200, icon: 🐏}
  chief:
    {type: infantry, role: conqueror, cost: {wood: 35500, clay: 26600, iron: 25000, crop: 27200},
     attack: 40, defence: {infantry: 60, cavalry: 40}, speed: 4, carry: 0,
     population: 4, upkeep: {crop: 4}, seconds: 70500, icon: 👑}
  phalanx:
    {type: infantry, role: defender, cost: {wood: 100, clay: 130, iron: 55, crop: 30},
     attack: 15, defence: {infantry: 40, cavalry: 50}, speed: 7, carry: 35,
     population: 1, upkeep: {crop: 1}, seconds: 1300, icon: 🛡️}
  swordsman:
    {type: infantry, role: attacker, cost: {wood: 140, clay: 150, iron: 185, crop: 60},
     attack: 65, defence: {infantry: 35, cavalry: 20}, speed: 6, carry: 45,
     population: 1, upkeep: {crop: 1}, seconds: 1800, icon: 🗡️}
  pathfinder:
    {type: scout, role: scout, cost: {wood: 170, clay: 150, iron: 20, crop: 40},
     attack: 35, defence: {scout: 20}, speed: 17, carry: 0,
     population: 2, upkeep: {crop: 2}, seconds: 1700, icon: 🔭}
  theutates_thunder:
    {type: cavalry, role: attacker, cost: {wood: 350, clay: 450, iron: 230, crop: 60},
     attack: 100, defence: {infantry: 25, cavalry: 40}, speed: 19, carry: 75,
     population: 2, upkeep: {crop: 2}, seconds: 3100, requires: {stable: 3}, icon: ⚡}
  druidrider:
    {type: cavalry, role: defender, cost: {wood: 360, clay: 330, iron: 280, crop: 120},
     attack: 45, defence: {infantry: 115, cavalry: 55}, speed: 16, carry: 35,
     population: 2, upkeep: {crop: 2}, seconds: 3200, requires: {stable: 3}, icon: 🌿}
  haeduan:
    {type: cavalry, role: attacker, cost: {wood: 500, clay: 620, iron: 675, crop: 170},
     attack: 140, defence: {infantry: 50, cavalry: 165}, speed: 13, carry: 65,
     population: 3, upkeep: {crop: 3}, seconds: 3900, requires: {stable: 5}, icon: 🏇}
  gaul_ram:
    {type: infantry, role: ram, cost: {wood: 950, clay: 555, iron: 330, crop: 75},
     attack: 50, defence: {infantry: 30, cavalry: 105}, speed: 4, carry: 0,
     population: 3, upkeep: {crop: 3}, seconds: 5000, icon: 🐏}
  chieftain:
    {type: infantry, role: conqueror, cost: {wood: 30750, clay: 45400, iron: 31000, crop: 37500},
     attack: 40, defence: {infantry: 50, cavalry: 50}, speed: 5, carry: 0,
     population: 4, upkeep: {crop: 4}, seconds: 90700, icon: 👑}

nations:
  romans:
    description: Dear, strong troops behind the best wall.
    icon: 🦅
    buildings: [woodcutter, clay_pit, iron_mine, cropland, main_building, warehouse, cottages,
                marketplace, barracks, stable, workshop, residence, city_wall]
    units: [legionnaire, praetorian, imperian, equites_legati, equites_imperatoris,
            equites_caesaris, roman_ram, senator]
  teutons:
    description: Cheap raiders behind the weakest wall.
    icon: 🐻
    buildings: [woodcutter, clay_pit, iron_mine, cropland, main_building, warehouse, cottages,
                marketplace, barracks, stable, workshop, residence, earth_wall]
    units: [clubswinger, spearman, axeman, teuton_scout, paladin, teutonic_knight, teuton_ram,
            chief]
  gauls:
    description: Cheap defenders and the fastest riders.
    icon: 🐗
    buildings: [woodcutter, clay_pit, iron_mine, cropland, main_building, warehouse, cottages,
                marketplace, barracks, stable, workshop, residence, palisade]
    units: [phalanx, swordsman, pathfinder, theutates_thunder, druidrider, haeduan, gaul_ram,
            chieftain]

armies:
  scouts: {share: {scout: 1}}
  raid: {share: {attacker: 0.5}, raid: true}
  assault: {share: {attacker: 1, ram: 1}}
  conquest: {share: {attacker: 1, ram: 1, conqueror: 1}, at_most: {conqueror: 1}, needs: conqueror}
  guards: {share: {defender: 1}, orders: [support]}
  everything: {share: {attacker: 1, defender: 1, ram: 1}, orders: [attack, support]}

founding:  # the cost is that of three Roman settlers; the rest is ours
  cost: {wood: 13800, clay: 12600, iron: 17400, crop: 13200}
  per_tile: 0.1
  growth: 0.7
  stock: {wood: 750, clay: 750, iron: 750, crop: 750}
combat:
  kind: blended
  loss_exponent: 1.5
  large_battles: {above: 1000, scale: 2, offset: 1.8592, power: 0.015, least: 1.2578}
  base_defence: 10
