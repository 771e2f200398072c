description: Six players of Travian's three tribes, each for themselves, over 360 days.
game: tribes
players: 6
map_size: 15
placement: {kind: rings, block_size: 5, cities_per_block: 1}
step_seconds: 43200
ending: {steps: 720}
slots: {rivals: 4, own: 3, events: 0, sites: 2}
