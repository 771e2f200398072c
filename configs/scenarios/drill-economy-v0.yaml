description: Raise your income. The rival is idle, and too strong to rob.
game: drill
players: 2
map_size: 15
placement: {kind: mirrored, min_distance: 6, max_distance: 8}
step_seconds: 60
ending: {steps: 120}
slots: {rivals: 4, own: 3, events: 0, sites: 3}

starting_cities:
  home: {seat: 0, stock: {gold: {min: 300, max: 500}}}
  fortress: {seat: 1, troops: {spearman: 500}}
goal: {seat: 0, score: income, par: 3500}
learner: {seat: 0, opponents: [idle]}
