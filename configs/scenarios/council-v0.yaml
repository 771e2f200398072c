description: Eight players, who may ally in threes, trade, talk, and race to finish a wonder.
game: politics
players: 8
map_size: 19
placement: {kind: rings, block_size: 5, cities_per_block: 1}
step_seconds: 10
ending: {steps: 900}
slots: {rivals: 4, own: 2, allies: 3, events: 1, sites: 2}
learner: {opponents: [diplomat]}
