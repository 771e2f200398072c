description: One resource, one nation and six units. Small enough to learn in minutes.

resources: [gold]
starting_stock: {gold: 400}
unit_types: [scout, siege, cavalry, infantry]  # waves attack in this order
sight: 10

buildings:
  hall:
    icon: 🏛️
    construction: 1
    command: true
    recruitment: [lord]
    start_level: 1
    max_level: 8
    cost: {gold: 90}
    population: 2
    seconds: 120
    cost_growth: 0.35
    time_growth: 0.3
    bonus_growth: 0.2
  mine:
    icon: ⛏️
    production: {gold: 1000}
    start_level: 1
    max_level: 12
    cost: {gold: 80}
    population: 2
    seconds: 120
    cost_growth: 0.35
    time_growth: 0.25
    bonus_growth: 0.2
  vault:
    icon: 💰
    storage: {gold: 800}
    start_level: 1
    max_level: 10
    cost: {gold: 70}
    population: 0
    seconds: 120
    cost_growth: 0.35
    time_growth: 0.25
    bonus_growth: 0.35
  farm:
    icon: 🌾
    housing: 50
    start_level: 1
    max_level: 10
    cost: {gold: 70}
    population: 0
    seconds: 120
    cost_growth: 0.4
    time_growth: 0.25
    bonus_growth: 0.3
  barracks:
    icon: ⚔️
    recruitment: [scout, spearman, axeman, knight, ram]
    max_level: 8
    cost: {gold: 120}
    population: 3
    seconds: 180
    cost_growth: 0.35
    time_growth: 0.25
    bonus_growth: 0.2
  wall:
    icon: 🧱
    protection: 0.06
    max_level: 10
    cost: {gold: 70}
    population: 1
    seconds: 120
    cost_growth: 0.35
    time_growth: 0.25

units:
  scout:
    {type: scout, role: scout, cost: {gold: 30}, population: 1, seconds: 40, attack: 10,
     defence: {scout: 6}, speed: 47, carry: 0, requires: {barracks: 1}, icon: 🔭}
  spearman:
    {type: infantry, role: defender, cost: {gold: 35}, population: 1, seconds: 60, attack: 8,
     defence: {siege: 25, cavalry: 44, infantry: 24}, speed: 8, carry: 10, icon: 🛡️}
  axeman:
    {type: infantry, role: attacker, cost: {gold: 40}, population: 1, seconds: 60, attack: 35,
     defence: {siege: 10, cavalry: 8, infantry: 14}, speed: 28, carry: 25, icon: 🪓}
  knight:
    {type: cavalry, role: attacker, cost: {gold: 110}, population: 2, seconds: 130, attack: 135,
     defence: {siege: 30, cavalry: 30, infantry: 65}, speed: 41, carry: 60,
     requires: {barracks: 3}, icon: 🐎}
  ram:
    {type: siege, role: ram, cost: {gold: 130}, population: 3, seconds: 180, attack: 40,
     defence: {siege: 10, cavalry: 10, infantry: 10}, speed: 22, carry: 0,
     requires: {barracks: 4}, icon: 🐏}
  lord:
    {type: infantry, role: conqueror, cost: {gold: 1000}, population: 15, seconds: 1800, attack: 0,
     defence: {siege: 20, cavalry: 20, infantry: 20}, speed: 22, carry: 0, requires: {hall: 4},
     icon: 👑}

nations:
  kingdom: {description: Builds and trains everything., icon: 🏰}

armies:
  scouts: {share: {scout: 1}}
  raid: {share: {attacker: 0.3}}
  assault: {share: {attacker: 1, ram: 1}}
  conquest: {share: {attacker: 1, ram: 1, conqueror: 1}, at_most: {conqueror: 1}, needs: conqueror}
  guards: {share: {defender: 1}, orders: [support]}
  everything: {share: {attacker: 1, defender: 1, ram: 1}, orders: [attack, support]}

founding: {cost: {gold: 650}, per_tile: 0.1, growth: 0.7, stock: {gold: 300}}
combat: {loss_exponent: 1.5, base_defence: 100, ram_damage: 10, ram_exponent: 0.5}
