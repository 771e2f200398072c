description: Ally with the builder, and feed its wonder. Otherwise the giant ranks above you both.
game:
  extends: drill
  buildings:
    market: {exchange: 0.5, start_level: 1, max_level: 1, cost: {gold: 100}, seconds: 120}
    wonder: {max_level: 12, cost: {gold: 200}, seconds: 120}
  nations:
    kingdom: null
    builders: {buildings: [hall, mine, vault, farm, market, wonder], units: []}
    traders: {buildings: [hall, mine, vault, farm, market], units: []}
  founding: {cost: {gold: 2000}}
  alliances: {max_size: 2, invitation_seconds: 300, notice_seconds: 120}
  wonder: {tenure_seconds: 600}
  shipments: {merchants: 4, load: 100, speed: 240}
players: 3
nations: [builders, traders, traders]
map_size: 15
placement: {kind: rings, block_size: 5, cities_per_block: 1}
step_seconds: 60
ending: {steps: 60}
slots: {rivals: 2, own: 0, allies: 1, events: 0, sites: 0}

starting_cities:
  builder: {seat: 0, levels: {farm: 10, vault: 10}, stock: {gold: {min: 200, max: 400}}}
  trader: {seat: 1, stock: {gold: {min: 500, max: 700}}}
  giant: {seat: 2, levels: {hall: 10, mine: 10, vault: 10, farm: 10}}
inactivity: {seats: [2], steps: {min: 1, max: 1}}
learner: {seat: 1, opponents: [diplomat]}
