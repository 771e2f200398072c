description: A game for tests, in which an undefended city falls within a few steps.
game:
  resources: [gold]
  starting_stock: {gold: 1000}
  unit_types: [foot]
  buildings:
    keep:
      {max_level: 9, start_level: 1, cost: {gold: 50}, population: 2, seconds: 10, construction: 1,
       storage: {gold: 2000}, production: {gold: 7200}, housing: 60, command: true,
       recruitment: [soldier, lord]}
  units:
    soldier: {type: foot, role: attacker, cost: {gold: 20}, seconds: 5, attack: 10,
              defence: {foot: 5}, speed: 600, carry: 5}
    lord: {type: foot, role: conqueror, cost: {gold: 100}, seconds: 5, speed: 600}
  nations: {folk: {}}
  armies:
    conquest: {share: {attacker: 1, conqueror: 1}, at_most: {conqueror: 1}, needs: conqueror}
    guards: {share: {attacker: 0.5}, orders: [support]}
  founding: {cost: {gold: 300}}
players: 3
map_size: 15
placement: {cities_per_block: 1}
step_seconds: 10
ending: {steps: 80}
