description: Two teams of four, who share their sight and their outcome, from mirrored starts.
game: compact
players: 8
teams: [4, 4]
map_size: 19
placement: {kind: mirrored, min_distance: 8, max_distance: 10, within: 2}
step_seconds: 60
ending: {steps: 720}
slots: {rivals: 4, own: 2, allies: 3, events: 0, sites: 3}
