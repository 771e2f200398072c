description: For tests of balance. The rich can build and the poor cannot; nobody can pay for a giant.
game:
  resources: [gold]
  starting_stock: {gold: 500}
  unit_types: [foot]
  buildings:
    keep:
      {max_level: 1, start_level: 1, cost: {gold: 50}, seconds: 10, construction: 1,
       storage: {gold: 2000}, production: {gold: 7200}, housing: 60, command: true,
       recruitment: [soldier, giant]}
    temple: {max_level: 30, cost: {gold: 50}, seconds: 10, production: {gold: 10}}
  units:
    soldier: {type: foot, role: attacker, cost: {gold: 20}, seconds: 5, attack: 10,
              defence: {foot: 5}, speed: 600, carry: 5}
    giant: {type: foot, role: attacker, cost: {gold: 1990}, population: 60, attack: 1, speed: 600}
  nations: {rich: {}, poor: {buildings: [keep]}}
  armies: {raid: {share: {attacker: 1}}}
  founding: {cost: {gold: 1990}}
players: 2
map_size: 15
placement: {cities_per_block: 1}
step_seconds: 10
ending: {steps: 30}
