# The game of Fibich's experiment (2018, section 4.1). Its shape is his: gold alone, none to start
# with, one nation, these six buildings and three units, and no event tiles. He published none of
# its numbers. Those marked "thesis" are borrowed from his default game, and the rest are ours,
# chosen so that conquest is common. They are the centre of his triangle of 66 variants.
description: Gold, six buildings and three units, after the game of Fibich's experiment.

resources: [gold]
unit_types: [infantry]

buildings:
  hall:
    icon: 🗿
    <<: &growth {cost_growth: 0.25, time_growth: 0.35, bonus_growth: 0.15}  # thesis
    construction: 1
    command: true
    start_level: 1
    max_level: 12
    cost: {gold: 100}
    population: 1
    seconds: 900
  mine:
    icon: ⛏️
    <<: *growth
    production: {gold: 150}
    start_level: 1
    max_level: 12
    cost: {gold: 100}
    population: 1
    seconds: 900
  vault:
    icon: 💰
    <<: *growth
    storage: {gold: 1500}
    start_level: 1
    max_level: 12
    cost: {gold: 100}
    seconds: 900
  huts:
    icon: 🛖
    <<: *growth
    housing: 50
    start_level: 1
    max_level: 12
    cost: {gold: 100}
    seconds: 900
  barracks:
    icon: ⚔️
    <<: *growth
    recruitment: [attacker, protector, conqueror]
    max_level: 12
    cost: {gold: 100}
    population: 1
    seconds: 900
  wall:
    icon: 🧱
    <<: *growth
    protection: 0.04
    max_level: 12
    cost: {gold: 100}
    population: 1
    seconds: 900

units:
  attacker:
    {type: infantry, role: attacker, cost: {gold: 150}, population: 1, seconds: 1800, attack: 70,
     defence: {infantry: 15}, speed: 3, carry: 60, icon: 🪓}
  protector:
    {type: infantry, role: defender, cost: {gold: 150}, population: 1, seconds: 1800, attack: 10,
     defence: {infantry: 45}, speed: 3, carry: 10, icon: 🛡️}
  conqueror:
    {type: infantry, role: conqueror, cost: {gold: 1100}, population: 3, seconds: 3600,
     defence: {infantry: 15}, speed: 2, icon: 👑}

nations:
  barbarians: {description: Builds and trains everything., icon: 🐺}

armies:
  raid: {share: {attacker: 0.3}}
  assault: {share: {attacker: 1}}
  conquest: {share: {attacker: 1, conqueror: 1}, at_most: {conqueror: 1}, needs: conqueror}
  guards: {share: {protector: 1}, orders: [support]}

founding: {cost: {gold: 1000}, per_tile: 0.1}  # thesis: no dearer for each city owned
combat: {loss_exponent: 1, base_defence: 10}   # thesis: the exponent
