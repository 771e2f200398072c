game: hamlet.yaml
players: 2
map_size: 15
step_seconds: 10
ending: {steps: 60}
