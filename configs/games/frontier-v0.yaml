# The races are Almansur's, as are the orcs' swamps and the elves' forests (Pereira, Santos and
# Prada). The rest is ours.
extends: compact
description: The compact game for four nations, each at home on its own terrain.

sight: 8

nations:
  kingdom: null
  humans: {description: At home on farmland., icon: 🏰}
  elves: {description: At home in forests., icon: 🧝}
  dwarves: {description: At home in hills., icon: ⚒️}
  orcs: {description: At home in swamps., icon: 👹}

terrain:
  grassland: {symbol: ".", production: {gold: 0.9}, colour: "#b9cf8b"}
  farmland:
    {symbol: "=", travel_cost: 1.5, production: {gold: 0.7}, colour: "#e3d283", icon: 🌾,
     nations: {humans: &at_home {travel_cost: 1, production: {gold: 1.1}}}}
  forest:
    {symbol: T, travel_cost: 1.5, production: {gold: 0.7}, colour: "#5f9460", icon: 🌲,
     nations: {elves: *at_home}}
  hills:
    {symbol: n, travel_cost: 1.5, production: {gold: 0.7}, colour: "#c19a6b",
     nations: {dwarves: *at_home}}
  swamp:
    {symbol: ",", travel_cost: 1.5, production: {gold: 0.7}, colour: "#8fa89a",
     nations: {orcs: *at_home}}
  lake: {symbol: "~", walkable: false, colour: "#7db3d8"}
  mountain: {symbol: ^, walkable: false, blocks_sight: true, colour: "#8d8a88", icon: ⛰️}
