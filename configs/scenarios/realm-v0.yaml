description: 128 seats. Half of them join in the first half of the game, four at a time.
game: compact
players: 128
joining: {at_start: 64, every_steps: 22, at_once: 4}
map_size: 45
placement: {kind: rings, block_size: 5, cities_per_block: 2}
step_seconds: 60
ending: {steps: 720}
slots: {rivals: 4, own: 3, events: 0, sites: 3}
