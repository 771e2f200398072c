description: Ally with the builder, and feed its wonder. Otherwise the giant ranks above you both.
game:
  description: Only a wonder can be built, and neither small player can pay for it alone.
  resources: [gold]
  unit_types: [infantry]
  buildings:
    hall:
      {construction: 1, command: true, production: {gold: 1000}, storage: {gold: 2000}, housing: 10,
       exchange: 0.5, start_level: 1, max_level: 1, cost: {gold: 100}, seconds: 120}
    palace: {max_level: 20, cost: {gold: 100}, seconds: 120}
    wonder: {max_level: 10, cost: {gold: 200}, seconds: 120}
  units: {}
  armies: {}
  nations:
    builders: {buildings: [hall, wonder]}
    traders: {buildings: [hall]}
    giants: {buildings: [hall, palace]}
  founding: {cost: {gold: 9000}}
  alliances: {max_size: 2, invitation_seconds: 300, notice_seconds: 120}
  wonder: {tenure_seconds: 600}
  shipments: {merchants: 4, load: 100, speed: 240}
players: 3
nations: [builders, traders, giants]
map_size: 15
placement: {kind: rings, block_size: 5, cities_per_block: 1}
step_seconds: 60
ending: {steps: 60}
slots: {rivals: 2, own: 0, allies: 1, events: 0, sites: 0}

starting_cities:
  builder: {seat: 0, levels: {wonder: 1}, stock: {gold: {min: 200, max: 400}}}
  trader: {seat: 1, stock: {gold: {min: 500, max: 700}}}
  giant: {seat: 2, levels: {palace: 20}}
inactivity: {seats: [2], steps: {min: 0, max: 0}}  # the giant never has a turn
learner: {seat: 1, opponents: ["diplomat:courtship=0,tithe=1"]}
