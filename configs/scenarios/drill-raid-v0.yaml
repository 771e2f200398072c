description: Loot the two open cities among four, and keep your riders away from the walled ones.
extends: drill-economy
placement: {min_distance: 3, max_distance: 5}
ending: {steps: 48}

starting_cities:
  home: {levels: {farm: 3}, troops: {scout: 4, knight: 10}}
  fortress: {levels: {wall: 10}}
  tower: {seat: 1, levels: {wall: 10}, troops: {spearman: 100}}
  granary: &open {seat: 1, stock: {gold: {min: 1600, max: 2400}}}
  market: *open
goal: {score: loot, par: 1750}
