description: An army is on its way to take your city. Hold it, and destroy the attackers.
extends: drill-economy
placement: {min_distance: 11, max_distance: 13}
ending: {steps: 60}

starting_cities:
  home: {levels: {barracks: 4, farm: 3, vault: 3}, stock: {gold: {min: 1200, max: 1400}}}
  fortress: null
  camp: {seat: 1, levels: {farm: 4}, troops: {axeman: {min: 22, max: 26}, lord: 1}}
goal: {score: kills_in_defence, par: 15}
learner: {opponents: ["rule:military=100,offensive=100,aggressiveness=100"]}
