description: 128 seats with politics. Half of them join in the first half of the game, four at a time.
game:
  extends: politics
  alliances: {max_size: 6}
players: 128
joining: {at_start: 64, every_steps: 28, at_once: 4}
map_size: 55
placement: {kind: rings, block_size: 5, cities_per_block: 2}
step_seconds: 10
ending: {steps: 900}
slots: {rivals: 4, hostile: 2, own: 2, allies: 3, events: 1, sites: 2}
learner: {opponents: [diplomat]}
