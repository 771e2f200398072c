# After Grepolis, as Engel's thesis (2016) describes it. The seven units marked "published" have that
# game's cost, population, attack, defence, speed and carry, and the wall has its factor. All other
# numbers are ours, and so is the loss formula. docs/scenarios/index.md has more.
description: Grepolis's land units, three attack types, and research in each city's academy.

resources: [wood, stone, silver]
starting_stock: {wood: 600, stone: 600, silver: 600}
unit_types: [scout, distance, sharp, blunt]  # waves attack in this order
sight: 10
march_speed: 3
research_scope: city

buildings:
  senate:
    icon: 🏛️
    <<: &growth {cost_growth: 0.35, time_growth: 0.25, bonus_growth: 0.2}
    construction: 1
    command: true
    recruitment: [colonist]
    start_level: 1
    max_level: 10
    cost: {wood: 110, stone: 130, silver: 90}
    population: 2
    seconds: 100
  timber_camp:
    icon: 🪵
    <<: &camp
      {<<: *growth, bonus_growth: 0.22, start_level: 1, max_level: 12, population: 1, seconds: 60}
    production: {wood: 1600}
    cost: {wood: 30, stone: 60, silver: 30}
  quarry:
    icon: 🪨
    <<: *camp
    production: {stone: 1600}
    cost: {wood: 50, stone: 30, silver: 40}
  silver_mine:
    icon: ⛏️
    <<: *camp
    production: {silver: 1600}
    cost: {wood: 50, stone: 50, silver: 20}
  warehouse:
    icon: 📦
    <<: *growth
    bonus_growth: 0.35
    storage: {wood: 1300, stone: 1300, silver: 1300}
    start_level: 1
    max_level: 10
    cost: {wood: 100, stone: 130, silver: 70}
    seconds: 100
  farm:
    icon: 🌾
    <<: *growth
    bonus_growth: 0.3
    housing: 70
    start_level: 1
    max_level: 10
    cost: {wood: 120, stone: 100, silver: 80}
    seconds: 100
  barracks:
    icon: ⚔️
    <<: *growth
    recruitment: [spy, swordsman, slinger, archer, hoplite, rider, chariot, catapult]
    max_level: 10
    cost: {wood: 170, stone: 130, silver: 150}
    population: 3
    seconds: 150
  academy:
    icon: 📜
    <<: *growth
    requires: {senate: 2, barracks: 1}
    max_level: 6
    cost: {wood: 100, stone: 160, silver: 100}
    population: 2
    seconds: 120
  marketplace:
    icon: ⚖️
    <<: *growth
    bonus_growth: 0.08
    exchange: 0.6
    requires: {senate: 2, warehouse: 2}
    max_level: 5
    cost: {wood: 130, stone: 110, silver: 60}
    population: 2
    seconds: 120
  wall:
    icon: 🧱
    protection: 0.037  # published
    requires: {senate: 3}
    max_level: 15
    cost: {wood: 40, stone: 140, silver: 40}
    population: 1
    seconds: 90
    cost_growth: 0.22
    time_growth: 0.15

units:
  swordsman:  # published
    {type: blunt, role: defender, cost: {wood: 95, silver: 85}, population: 1, seconds: 55,
     attack: 5, defence: {blunt: 14, sharp: 8, distance: 30}, speed: 8, carry: 16, icon: 🗡️}
  slinger:  # published
    {type: distance, role: attacker, cost: {wood: 55, stone: 100, silver: 40}, population: 1,
     seconds: 55, attack: 23, defence: {blunt: 7, sharp: 8, distance: 2}, speed: 14, carry: 8,
     icon: 🎯}
  archer:  # published
    {type: distance, role: defender, cost: {wood: 120, silver: 75}, population: 1, seconds: 55,
     attack: 8, defence: {blunt: 7, sharp: 25, distance: 13}, speed: 12, carry: 24, icon: 🏹}
  hoplite:  # published
    {type: sharp, role: defender, cost: {stone: 75, silver: 150}, population: 1, seconds: 65,
     attack: 16, defence: {blunt: 18, sharp: 12, distance: 7}, speed: 6, carry: 8, icon: 🛡️}
  rider:  # published
    {type: blunt, role: attacker, cost: {wood: 240, stone: 120, silver: 360}, population: 3,
     seconds: 170, attack: 60, defence: {blunt: 18, sharp: 1, distance: 24}, speed: 22, carry: 72,
     icon: 🐎}
  chariot:  # published
    {type: sharp, role: attacker, cost: {wood: 200, stone: 440, silver: 320}, population: 4,
     seconds: 220, attack: 56, defence: {blunt: 76, sharp: 16, distance: 56}, speed: 18, carry: 64,
     icon: 🛞}
  catapult:  # published
    {type: distance, role: ram, cost: {wood: 700, stone: 700, silver: 700}, population: 15,
     seconds: 500, attack: 100, defence: {blunt: 30, sharp: 30, distance: 30}, speed: 2, carry: 400,
     icon: ☄️}
  spy:
    {type: scout, role: scout, cost: {silver: 120}, population: 1, seconds: 40, attack: 10,
     defence: {scout: 6}, speed: 25, icon: 🔭}
  colonist:
    {type: blunt, role: conqueror, cost: {wood: 1400, stone: 1400, silver: 1400}, population: 15,
     seconds: 1500, defence: {blunt: 10, sharp: 10, distance: 10}, speed: 9, icon: 👑}

technologies:  # each city researches for itself
  slingers:
    requires: {academy: 1}
    cost: {wood: 150, stone: 250, silver: 100}
    seconds: 180
    unlocks: {units: [slinger]}
  archers:
    requires: {academy: 1}
    cost: {wood: 300, stone: 100, silver: 200}
    seconds: 180
    unlocks: {units: [archer]}
  espionage:
    requires: {academy: 1}
    cost: {wood: 100, stone: 100, silver: 200}
    seconds: 120
    unlocks: {units: [spy]}
  hoplites:
    requires: {academy: 2}
    cost: {wood: 300, stone: 200, silver: 400}
    seconds: 300
    unlocks: {units: [hoplite]}
  pottery:
    requires: {academy: 2}
    cost: {wood: 300, stone: 500, silver: 300}
    seconds: 300
    boosts: {storage: {wood: 0.25, stone: 0.25, silver: 0.25}}
  booty:
    requires: {academy: 2}
    after: [slingers]
    cost: {wood: 500, stone: 300, silver: 400}
    seconds: 300
    boosts: {carry: {slinger: 0.5, rider: 0.5, chariot: 0.5}}
  riders:
    requires: {academy: 3}
    after: [slingers]
    cost: {wood: 700, stone: 400, silver: 900}
    seconds: 480
    unlocks: {units: [rider]}
  instructor:
    requires: {academy: 3}
    cost: {wood: 500, stone: 700, silver: 600}
    seconds: 480
    boosts:
      training:
        {swordsman: 0.2, slinger: 0.2, archer: 0.2, hoplite: 0.2, rider: 0.2, chariot: 0.2}
  crane:
    requires: {academy: 3}
    after: [pottery]
    cost: {wood: 1100, stone: 900, silver: 700}
    seconds: 600
    boosts: {production: {wood: 0.1, stone: 0.1, silver: 0.1}}
  conquest:
    requires: {academy: 4}
    after: [espionage]
    cost: {wood: 900, stone: 900, silver: 900}
    seconds: 600
    unlocks: {units: [colonist]}
  chariots:
    requires: {academy: 4}
    after: [riders, hoplites]
    cost: {wood: 900, stone: 1100, silver: 900}
    seconds: 600
    unlocks: {units: [chariot]}
  catapults:
    requires: {academy: 5}
    after: [crane]
    cost: {wood: 1500, stone: 1200, silver: 1200}
    seconds: 720
    unlocks: {units: [catapult]}
  phalanx:
    requires: {academy: 6}
    after: [hoplites, instructor]
    cost: {wood: 1800, stone: 1800, silver: 2600}
    seconds: 900
    boosts:
      attack: &army
        {swordsman: 0.1, slinger: 0.1, archer: 0.1, hoplite: 0.1, rider: 0.1, chariot: 0.1}
      defence: *army

nations:
  greeks: {description: Builds and trains everything., icon: 🏺}

armies:
  spies: {share: {scout: 1}}
  raid: {share: {attacker: 0.3}}
  assault: {share: {attacker: 1}}
  siege: {share: {attacker: 1, ram: 1}, needs: ram}
  conquest: {share: {attacker: 1, conqueror: 1}, at_most: {conqueror: 1}, needs: conqueror}
  guards: {share: {defender: 1}, orders: [support]}
  everything: {share: {attacker: 1, defender: 1}, orders: [attack, support]}

founding:
  cost: {wood: 1000, stone: 1000, silver: 1000}
  per_tile: 0.1
  growth: 0.7
  stock: {wood: 400, stone: 400, silver: 400}
combat: {loss_exponent: 1.5, base_defence: 40, ram_damage: 20, ram_exponent: 0.5}
