# Fibich's default game (2018, appendices A.6 and B). Numbers marked "thesis" are printed there; he
# published no others, so the rest are ours. Production is an hour's: his 4 a second is 14400.
description: Three resources, three nations and event tiles, after Fibich's default game.

resources: [wood, stone, steel]                          # thesis
starting_stock: {wood: 500, stone: 400, steel: 200}      # thesis
unit_types: [spy, siege, cavalry, infantry, woodcutter]  # thesis, after our spy
sight: 8
march_speed: 20

buildings:
  town_hall:  # thesis: level 2 costs 270, 180 and 120, with 2 population and 25 seconds
    icon: 🏛️
    <<: &growth {cost_growth: 0.25, time_growth: 0.35, bonus_growth: 0.15}
    construction: 1
    start_level: 1
    max_level: 20
    cost: {wood: 216, stone: 144, steel: 96}
    population: 1.6
    seconds: 18.5
  command_centre:  # thesis: cost, population and seconds
    icon: 🚩
    command: true
    max_level: 1
    cost: {wood: 100, stone: 100, steel: 100}
    population: 2
    seconds: 13
  lumberjack_hut:  # thesis: every number, and the growth that the other buildings borrow
    icon: 🪵
    <<: *growth
    production: {wood: 14400}
    recruitment: [woodcutter]
    start_level: 1
    max_level: 35
    cost: {wood: 30, stone: 65, steel: 35}
    population: 1
    seconds: 10
  quarry:
    icon: 🪨
    <<: *growth
    production: {stone: 12600}
    start_level: 1
    max_level: 35
    cost: {wood: 70, stone: 25, steel: 35}
    population: 1
    seconds: 10
  steel_mine:
    icon: ⛏️
    <<: *growth
    production: {steel: 9000}
    start_level: 1
    max_level: 35
    cost: {wood: 65, stone: 55, steel: 15}
    population: 1
    seconds: 10
  warehouse:
    icon: 📦
    <<: *growth
    storage: {wood: 1500, stone: 1500, steel: 1500}
    start_level: 1
    max_level: 15
    cost: {wood: 120, stone: 100, steel: 40}
    population: 1
    seconds: 12
    bonus_growth: 0.3
  tavern:
    icon: 🍺
    <<: *growth
    housing: 100
    start_level: 1
    max_level: 12
    cost: {wood: 130, stone: 100, steel: 50}
    population: 0
    seconds: 12
    cost_growth: 0.4
    bonus_growth: 0.3
  marketplace:
    icon: ⚖️
    <<: *growth
    exchange: 0.6
    max_level: 8
    cost: {wood: 200, stone: 160, steel: 100}
    population: 3
    seconds: 20
    bonus_growth: 0.06
  barracks:
    icon: ⚔️
    <<: *growth
    recruitment: [spy, spearman, swordsman, pikeman, berserker, conqueror]
    max_level: 15
    cost: {wood: 200, stone: 170, steel: 90}
    population: 3
    seconds: 20
  stables:
    icon: 🐴
    <<: *growth
    recruitment: [knight, outrider, horse_archer]
    max_level: 15
    cost: {wood: 270, stone: 240, steel: 200}
    population: 4
    seconds: 30
  siege_workshop:
    icon: 🛠️
    <<: *growth
    recruitment: [ram]
    max_level: 10
    cost: {wood: 400, stone: 300, steel: 260}
    population: 4
    seconds: 40
  wall:
    icon: 🧱
    <<: *growth
    protection: 0.05
    max_level: 15
    cost: {wood: 50, stone: 140, steel: 20}
    population: 1
    seconds: 15
  rampart:
    icon: ⛰️
    <<: *growth
    protection: 0.06
    max_level: 15
    cost: {wood: 60, stone: 160, steel: 30}
    population: 1
    seconds: 15

units:
  spy:
    {type: spy, role: scout, cost: {wood: 40, stone: 30, steel: 30}, population: 1, seconds: 8,
     attack: 10, defence: {spy: 6}, speed: 18, requires: {barracks: 1}, icon: 🕵️}
  woodcutter:  # cheap and early, but no use against anyone who has a real soldier
    {type: woodcutter, role: attacker, cost: {wood: 45, stone: 15, steel: 20}, population: 1,
     seconds: 12, attack: 10, defence: {siege: 2, cavalry: 2, infantry: 2, woodcutter: 8},
     speed: 9, carry: 30, icon: 🪚}
  spearman:  # thesis: every number
    {type: infantry, role: defender, cost: {wood: 60, stone: 25, steel: 10}, population: 1,
     seconds: 8, attack: 12, defence: {siege: 5, cavalry: 50, infantry: 8, woodcutter: 5000},
     speed: 10, carry: 80, requires: {barracks: 1}, icon: 🛡️}
  swordsman:
    {type: infantry, role: attacker, cost: {wood: 45, stone: 45, steel: 50}, population: 1,
     seconds: 11, attack: 32, defence: {siege: 25, cavalry: 16, infantry: 36, woodcutter: 5000},
     speed: 9, carry: 25, requires: {barracks: 1}, icon: 🗡️}
  knight:
    {type: cavalry, role: attacker, cost: {wood: 130, stone: 130, steel: 150}, population: 3,
     seconds: 26, attack: 132, defence: {siege: 50, cavalry: 50, infantry: 70, woodcutter: 5000},
     speed: 13, carry: 70, requires: {stables: 2}, icon: 🐎}
  outrider:
    {type: cavalry, role: attacker, cost: {wood: 90, stone: 60, steel: 60}, population: 2,
     seconds: 14, attack: 90, defence: {siege: 15, cavalry: 40, infantry: 48, woodcutter: 5000},
     speed: 18, carry: 90, requires: {stables: 1}, icon: 🏇}
  horse_archer:
    {type: cavalry, role: defender, cost: {wood: 100, stone: 60, steel: 50}, population: 2,
     seconds: 16, attack: 30, defence: {siege: 40, cavalry: 50, infantry: 88, woodcutter: 5000},
     speed: 17, carry: 40, requires: {stables: 1}, icon: 🏹}
  pikeman:
    {type: infantry, role: defender, cost: {wood: 55, stone: 50, steel: 25}, population: 1,
     seconds: 11, attack: 10, defence: {siege: 20, cavalry: 33, infantry: 29, woodcutter: 5000},
     speed: 8, carry: 15, requires: {barracks: 1}, icon: 🔱}
  berserker:
    {type: infantry, role: attacker, cost: {wood: 55, stone: 45, steel: 45}, population: 1,
     seconds: 11, attack: 35, defence: {siege: 8, cavalry: 6, infantry: 10, woodcutter: 5000},
     speed: 8, carry: 20, requires: {barracks: 2}, icon: 🪓}
  ram:
    {type: siege, role: ram, cost: {wood: 260, stone: 110, steel: 110}, population: 3,
     seconds: 30, attack: 45, defence: {siege: 10, cavalry: 10, infantry: 10, woodcutter: 5000},
     speed: 6, requires: {siege_workshop: 1}, icon: 🐏}
  conqueror:
    {type: infantry, role: conqueror, cost: {wood: 3500, stone: 3500, steel: 2500}, population: 20,
     seconds: 300, defence: {siege: 20, cavalry: 20, infantry: 20, woodcutter: 5000}, speed: 6,
     requires: {town_hall: 6, barracks: 3}, icon: 👑}
  bandit:
    {type: infantry, role: defender,
     defence: {siege: 15, cavalry: 18, infantry: 18, woodcutter: 40}, icon: 🥷}
  treant:  # only axes bite
    {type: woodcutter, role: defender,
     defence: {siege: 400, cavalry: 400, infantry: 400, woodcutter: 12}, icon: 🌲}

nations:
  kingdom:
    icon: 🏰
    description: All-rounders. Swordsmen fight both ways, and knights break a line.
    buildings: [town_hall, command_centre, lumberjack_hut, quarry, steel_mine, warehouse, tavern,
                marketplace, barracks, stables, siege_workshop, wall]
    units: [spy, woodcutter, spearman, swordsman, knight, ram, conqueror]
  horde:
    icon: 🐎
    description: Fast riders who carry the most loot, with no wall and no ram.
    buildings: [town_hall, command_centre, lumberjack_hut, quarry, steel_mine, warehouse, tavern,
                marketplace, barracks, stables]
    units: [spy, woodcutter, spearman, outrider, horse_archer, conqueror]
  highlanders:
    icon: 🏔️
    description: Slow foot soldiers behind the strongest walls, with no horses.
    buildings: [town_hall, command_centre, lumberjack_hut, quarry, steel_mine, warehouse, tavern,
                marketplace, barracks, siege_workshop, rampart]
    units: [spy, woodcutter, pikeman, berserker, ram, conqueror]

armies:
  scouts: {share: {scout: 1}}
  raid: {share: {attacker: 0.3}}
  assault: {share: {attacker: 1, ram: 1}}
  conquest: {share: {attacker: 1, ram: 1, conqueror: 1}, at_most: {conqueror: 1}, needs: conqueror}
  guards: {share: {defender: 1}, orders: [support]}
  everything: {share: {attacker: 1, defender: 1, ram: 1}, orders: [attack, support]}

spawning: {period_seconds: 600, per_block: 1}
events:
  bandit_camp:
    icon: ⛺
    description: Outlaws on a pile of loot. They regroup if left alone.
    chance: 0.25
    guards: {bandit: {count: 25, regrows: 3}, spearman: {count: 10, chance: 0.3}}
    regrow_seconds: 300
    stock: {wood: {min: 500, max: 1500}, stone: {min: 500, max: 1500}, steel: {min: 300, max: 1000}}
    per_kill: {steel: {min: 10, max: 20}}
    annihilation: {wood: {min: 400, max: 800}, stone: {min: 400, max: 800}}
  ancient_grove:
    icon: 🌳
    description: Living trees that only woodcutters can fell.
    chance: 0.1
    guards: {treant: {count: 12, regrows: 1}}
    regrow_seconds: 200
    stock: {wood: {min: 1000, max: 3000}}
    production: {wood: 3600}
    per_kill: {wood: {min: 100, max: 200}}
    annihilation: {wood: {min: 1000, max: 2000}}

founding:
  cost: {wood: 500, stone: 400, steel: 200}   # thesis
  stock: {wood: 500, stone: 400, steel: 200}  # thesis
  per_tile: 0.25
combat: {loss_exponent: 1, base_defence: 20}  # thesis: the exponent
