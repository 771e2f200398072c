description: Two Greek cities from mirrored starts, with Grepolis's units and research.
game: polis
players: 2
map_size: 15
placement: {kind: mirrored, min_distance: 6, max_distance: 8}
step_seconds: 60
ending: {steps: 900}
slots: {rivals: 4, own: 3, events: 0, sites: 3}
