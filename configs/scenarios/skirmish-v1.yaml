description: Eight players with politics, on generated terrain, under rules that are drawn for each game.
extends: council
game:
  terrain:
    meadow: {symbol: ".", share: 8, colour: "#b9cf8b"}
    forest:
      {symbol: T, share: 2.5, travel_cost: 1.5, production: {wood: 1.3, stone: 0.8},
       colour: "#5f9460", icon: 🌲}
    hill:
      {symbol: n, share: 2, travel_cost: 2, production: {wood: 0.7, stone: 1.2, steel: 1.2},
       colour: "#cdb079"}
    lake: {symbol: "~", share: 1.5, walkable: false, colour: "#7db3d8"}
variants: {count: 64, spread: 0.3}
rule_features: true
learner: {shaping: telescoping}
