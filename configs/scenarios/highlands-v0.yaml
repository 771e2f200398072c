description: Two players on a mirrored map of hexes, with woods, hills, marshes, peaks and lakes.
game:
  extends: compact
  sight: 8
  terrain:
    meadow: {symbol: ".", share: 8, colour: "#b9cf8b"}
    wood:
      {symbol: T, share: 2.5, travel_cost: 1.5, blocks_sight: true, production: {gold: 0.9},
       colour: "#5f9460", icon: 🌲}
    hill: {symbol: n, share: 2, travel_cost: 2, production: {gold: 1.4}, colour: "#cdb079"}
    marsh: {symbol: ",", share: 1, travel_cost: 3, habitable: false, colour: "#8fa89a"}
    peak: {symbol: ^, share: 1.5, walkable: false, blocks_sight: true, colour: "#8d8a88", icon: ⛰️}
    lake: {symbol: "~", share: 2, walkable: false, colour: "#7db3d8"}
  march_speed: 1.4
players: 2
map_size: 16
map: {tiles: hex}
placement: {kind: mirrored, min_distance: 6, max_distance: 8}
step_seconds: 60
ending: {steps: 720}
slots: {rivals: 4, own: 3, events: 0, sites: 6}
