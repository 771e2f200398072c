resources: [gold]
starting_stock: {gold: 1000}
unit_types: [foot]
buildings:
  keep:
    max_level: 3
    start_level: 1
    cost: {gold: 100}
    cost_growth: 0.5
    population: 2
    seconds: [10, 25, 70]
    construction: 1
    storage: {gold: 2000}
    production: {gold: 7200}
    housing: 60
    command: true
    recruitment: [soldier, lord]
units:
  soldier: {type: foot, role: attacker, cost: {gold: 20}, attack: 10, defence: {foot: 5}}
  lord: {type: foot, role: conqueror, cost: {gold: 100}, requires: {keep: 1}}
nations:
  folk: {}
armies:
  everyone: {share: {attacker: 1, lord: 1}, orders: [attack, support]}
founding: {cost: {gold: 300}}
march_speed: 60
