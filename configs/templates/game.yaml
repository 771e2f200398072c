# A game: what can be built and trained. Every name in it is yours to choose.
#
#   fiefdom check FILE
#   fiefdom match rule random --set game=FILE
#
# To change only a little of a shipped game, write `extends: compact` and the keys that differ.

description: Two resources, one nation and four units.

resources: [wood, iron]
starting_stock: {wood: 300, iron: 300}
unit_types: [horse, foot]   # in a battle, each type attacks as a wave, in this order
sight: 10                   # in tiles; left out, every city is in sight

# A building has each role whose key it gives. A number is the value at level 1, which compounds
# by cost_growth, time_growth or bonus_growth with each level. A list gives the levels one by one.
buildings:
  keep:
    construction: 1         # the speed of building
    command: true           # needed to send troops
    recruitment: [noble]    # the units that it trains
    start_level: 1
    max_level: 6
    cost: {wood: 60, iron: 40}
    population: 2
    <<: &usual {seconds: 120, cost_growth: 0.35, time_growth: 0.25, bonus_growth: 0.25}
  sawmill:
    production: {wood: 500} # an hour
    start_level: 1
    max_level: 10
    cost: {wood: 35, iron: 40}
    population: 1
    <<: *usual              # plain YAML: repeat the keys that are marked &usual above
  forge:
    production: {iron: 450}
    start_level: 1
    max_level: 10
    cost: {wood: 50, iron: 25}
    population: 1
    <<: *usual
  store:
    storage: {wood: 700, iron: 700}
    start_level: 1
    max_level: 10
    cost: {wood: 40, iron: 30}
    <<: *usual
  village:
    housing: [50, 80, 120, 170, 240, 330]   # room for the population of buildings and troops
    start_level: 1
    max_level: 6
    cost: {wood: 60, iron: 30}
    <<: *usual
  camp:
    recruitment: [guard, raider, rider]
    max_level: 6
    cost: {wood: 70, iron: 50}
    population: 3
    <<: *usual
  palisade:
    protection: 0.06        # each level makes the defenders 6% stronger
    max_level: 8
    cost: {wood: 60, iron: 10}
    <<: *usual

units:
  guard:
    type: foot
    role: defender          # attacker, defender, scout, ram or conqueror
    cost: {wood: 20, iron: 15}
    population: 1
    seconds: 60             # to train one
    attack: 8
    defence: {horse: 45, foot: 28}   # against each type
    speed: 30               # tiles an hour
    carry: 10               # of loot
  raider:
    {type: foot, role: attacker, cost: {wood: 20, iron: 20}, seconds: 60, attack: 35,
     defence: {horse: 8, foot: 14}, speed: 28, carry: 25}
  rider:
    {type: horse, role: attacker, cost: {wood: 45, iron: 65}, population: 2, seconds: 130,
     attack: 105, defence: {horse: 25, foot: 40}, speed: 42, carry: 60, requires: {camp: 3}}
  noble:                    # a conqueror who survives a victory captures the city
    {type: foot, role: conqueror, cost: {wood: 700, iron: 700}, population: 15, seconds: 1500,
     defence: {horse: 20, foot: 20}, speed: 20, requires: {keep: 4}}

# A nation may list its own `buildings` and `units`. Left out, it has them all.
nations:
  realm:
    description: Builds and trains everything.
    icon: 🏰                # for the replay page; buildings, units and events take one too

# An army is a share of the garrison, by role or by unit. Each adds an action for every target.
armies:
  raid: {share: {attacker: 0.3}}
  assault: {share: {attacker: 1}}
  conquest: {share: {attacker: 1, conqueror: 1}, at_most: {conqueror: 1}, needs: conqueror}
  relief: {share: {defender: 1}, orders: [support]}

# A new city costs: cost x (1 + per_tile x distance) x (1 + growth)^(cities owned - 1).
founding: {cost: {wood: 550, iron: 550}, per_tile: 0.1, growth: 0.8, stock: {wood: 150, iron: 150}}

combat:
  loss_exponent: 1.5        # the higher it is, the less the stronger side loses
  base_defence: 30          # of a city with no troops in it
  # kind: blended           # all types strike at once, and an army may be `raid: true`
  # morale: true            # defence is stronger against a player with more points

# Research. A building may have `requires` too, and a unit an hour's `upkeep`.
# technologies:
#   riding: {cost: {iron: 200}, seconds: 600, requires: {keep: 2}, unlocks: {units: [rider]}}
#   saws: {cost: {wood: 300}, seconds: 600, boosts: {production: {wood: 0.2}}}

# Politics. Each rule is off until it is set, and `true` gives a section its defaults.
# alliances: {max_size: 3, invitation_seconds: 1200, notice_seconds: 1800}
# loyalty: true
# protection_seconds: 3600
# words: [peace, help]
# Also `wonder`, which names a building with no other role, and `shipments` and `market`, which
# need a building with an `exchange` rate.

# Terrain. A map of it is generated, unless the scenario draws one.
# terrain:
#   plain: {symbol: ".", share: 6}
#   forest: {symbol: T, travel_cost: 2, blocks_sight: true, production: {wood: 1.5}}
#   lake: {symbol: "~", walkable: false}
