description: Six players join a map of hexes that grows a homeland for each, and then closes.
game: frontier
players: 6
joining: {at_start: 2, every_steps: 5}
map_size: 25
map: {tiles: hex}
frontier:
  homelands:
    humans: {capital: farmland, terrain: {farmland: 2, grassland: 1}}
    elves: {capital: forest, terrain: {forest: 2, grassland: 1}}
    dwarves: {capital: hills, terrain: {hills: 2, grassland: 1}}
    orcs: {capital: swamp, terrain: {swamp: 2, grassland: 1}}
  neutral: {grassland: 12, farmland: 1, forest: 1, hills: 1, swamp: 1}
  landmarks: {lake: 0.25, mountain: 0.15}
  barriers: {lake: 1, mountain: 1}
  expiry_steps: 60
step_seconds: 60
ending: {steps: 720}
slots: {rivals: 4, own: 3, events: 0, sites: 3}
