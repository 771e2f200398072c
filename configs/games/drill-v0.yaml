description: The game of the drills. It has the names of compact, so that policies carry over.

resources: [gold]
starting_stock: {gold: 400}
unit_types: [scout, siege, cavalry, infantry]
sight: 15

buildings:
  hall:
    <<: &usual {max_level: 10, seconds: 120, cost_growth: 0.35, time_growth: 0.25, bonus_growth: 0.2}
    construction: 1
    command: true
    recruitment: [lord]
    start_level: 1
    cost: {gold: 90}
    population: 2
  mine: {<<: *usual, production: {gold: 1000}, start_level: 1, cost: {gold: 80}, population: 1}
  vault: {<<: *usual, storage: {gold: 800}, start_level: 1, cost: {gold: 70}, bonus_growth: 0.35}
  farm: {<<: *usual, housing: 50, start_level: 1, cost: {gold: 70}, bonus_growth: 0.3}
  barracks:
    {<<: *usual, recruitment: [scout, spearman, axeman, knight, ram], cost: {gold: 120}, population: 2}
  wall: {<<: *usual, protection: 0.1, cost: {gold: 70}, population: 1}

units:
  scout: {type: scout, role: scout, cost: {gold: 30}, attack: 10, defence: {scout: 5}, speed: 120}
  spearman:
    {type: infantry, role: defender, cost: {gold: 35}, attack: 8, speed: 40, carry: 10,
     defence: {siege: 25, cavalry: 45, infantry: 30}}
  axeman:
    {type: infantry, role: attacker, cost: {gold: 40}, attack: 35, speed: 40, carry: 25,
     defence: {siege: 10, cavalry: 8, infantry: 10}}
  knight:
    {type: cavalry, role: attacker, cost: {gold: 110}, population: 2, seconds: 130, attack: 100,
     speed: 60, carry: 60, defence: {siege: 20, cavalry: 20, infantry: 25}, requires: {barracks: 3}}
  ram:
    {type: siege, role: ram, cost: {gold: 130}, population: 3, seconds: 180, attack: 40, speed: 30,
     defence: {siege: 10, cavalry: 10, infantry: 10}, requires: {barracks: 4}}
  lord:
    {type: infantry, role: conqueror, cost: {gold: 1000}, population: 15, seconds: 900, speed: 30,
     defence: {siege: 20, cavalry: 20, infantry: 20}, requires: {hall: 4}}

nations: {kingdom: {}}

armies:
  scouts: {share: {scout: 1}}
  raid: {share: {attacker: 0.3}}
  assault: {share: {attacker: 1, ram: 1}}
  conquest: {share: {attacker: 1, ram: 1, conqueror: 1}, at_most: {conqueror: 1}, needs: conqueror}
  guards: {share: {defender: 1}, orders: [support]}
  everything: {share: {attacker: 1, defender: 1, ram: 1}, orders: [attack, support]}

founding: {cost: {gold: 800}, growth: 0.6, stock: {gold: 300}}
combat: {loss_exponent: 1.5, base_defence: 30}
