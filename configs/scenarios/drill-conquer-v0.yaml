description: Train lords, and take two or all three of the rival's cities with them.
extends: drill-economy

starting_cities:
  home:
    levels: {hall: 4, mine: 2, vault: 5, farm: 5}
    stock: {gold: {min: 2100, max: 2500}}
    troops: {axeman: 40}
  fortress: null
  mill: &town {seat: 1, within: 3, troops: {spearman: {min: 4, max: 8}}}
  ford: *town
  bridge: *town
goal: {score: captures, par: 1.5}
