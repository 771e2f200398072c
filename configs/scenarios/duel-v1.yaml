description: Two players on generated terrain, near or far, under rules that are drawn for each game.
extends: highlands
game: {sight: 12, terrain: {wood: {blocks_sight: false}, peak: {blocks_sight: false}}}
map_size: 18
placement: {min_distance: 5, max_distance: 11}
slots: {sites: 4}
variants: {count: 128, spread: 0.3}
rule_features: true
learner: {shaping: telescoping}
