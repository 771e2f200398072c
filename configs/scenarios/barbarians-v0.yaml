# Fibich's simulator (2018, sections 3.10 and 4.3). What is not marked "thesis" is ours.
description: Fibich's experiment. 107 players act for every city until 72 are out, or for five days.
game: barbarians
players: 107                                                  # thesis
map_size: 25
placement: {kind: rings, block_size: 5, cities_per_block: 9}  # thesis
step_seconds: 300
cities_per_step: all                                          # thesis
ending: {steps: 1440, players_out: 72}                        # thesis: five days, or two thirds
slots: {rivals: 4, own: 3, events: 0, sites: 1}
