description: 4,096 seats, with a turn for every city in every step.
game:
  extends: compact
  caps: {reports: 8}  # reports are most of a large world's memory
players: 4096
map_size: 235
placement: {kind: rings, block_size: 5, cities_per_block: 2}
step_seconds: 60
cities_per_step: all
ending: {steps: 720}
slots: {rivals: 4, own: 3, events: 0, sites: 3}
