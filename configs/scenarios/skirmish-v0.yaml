description: Eight players of three nations, each for themselves, among event tiles.
game:
  extends: classic
  founding: {cost: {wood: 2000, stone: 1600, steel: 800}, growth: 1.5}
  units: {spearman: {defence: {infantry: 11}}}  # at the thesis's 8, those who rely on it lose
players: 8
map_size: 19
placement: {kind: rings, block_size: 5, cities_per_block: 1}
step_seconds: 10
ending: {steps: 900}
slots: {rivals: 4, own: 3, events: 1, sites: 2}
