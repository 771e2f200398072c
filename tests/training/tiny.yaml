# A game of 12 steps, given in full. Points come from the shrine, and the starting gold pays for its
# five levels only if none is spent on anything else.
players: 2
map_size: 7
placement: {kind: mirrored, min_distance: 2, max_distance: 4}
step_seconds: 60
ending: {steps: 12}
slots: {rivals: 1, own: 0, events: 0, sites: 1}
game:
  resources: [gold]
  starting_stock: {gold: 100}
  unit_types: [infantry]
  buildings:
    keep:
      {construction: 1, command: true, production: {gold: 60}, storage: {gold: 200}, housing: 50,
       recruitment: [guard], start_level: 1, max_level: 1, cost: {gold: 10}, seconds: 60}
    shrine: {max_level: 5, cost: {gold: 20}, population: 1, seconds: 50}
  units:
    guard: {type: infantry, role: attacker, cost: {gold: 20}, attack: 1, defence: {infantry: 1}}
  nations: {kingdom: {}}
  armies: {all: {share: {attacker: 1}}}
  founding: {cost: {gold: 150}}
  caps: {supports: 0}
