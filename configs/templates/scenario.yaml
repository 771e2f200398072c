# A scenario: a game, a map, a number of players and a way to end.
#
#   fiefdom check FILE
#   fiefdom match rule random --scenario FILE --map
#
# To change only a little of a shipped scenario, write `extends: duel` and the keys that differ.

description: Four players, each for themselves.

game:
  extends: compact    # a shipped game (see `fiefdom list`), or a path from this file's folder
  march_speed: 1.25   # any key of the game can be changed here

players: 4
map_size: 15          # tiles along each side
# nations: [kingdom, kingdom, kingdom, kingdom]   # by seat; left out, the seed deals them
# teams: [2, 2]       # alliances that share their sight and outcome
# handicaps: {0: {income: 1.2}}                   # seat 0 produces a fifth more
# joining: {at_start: 2, every_steps: 50}         # the other seats join later
# inactivity: {seats: [3], steps: {min: 100, max: 200}, caretaker: rule}   # a player stops

placement:
  kind: rings         # blocks fill from the centre outwards; `mirrored` suits two sides
  block_size: 5       # tiles along each side of a block
  cities_per_block: 1

step_seconds: 60      # how far the clock moves in one step
cities_per_step: 1    # how many of a player's cities act in one step: a number, or `all`
# fog: false          # show every city and army to all players
# turns: sequential   # one player after another, in place of all at once

# The game ends at the first of these, or when one player or team is left.
ending:
  steps: 600
  # players_out: 2    # this many players have lost their last city
  # points: 200       # a player has this many points
  # cities_gained: 4  # a player has founded and captured this many cities

# How many of each thing a player's view shows. These set the numbers of features and actions,
# so a trained policy fits only the slots that it was trained with.
slots:
  rivals: 4           # rival cities
  hostile: 0          # other cities that are attacking the player or lately did
  own: 3              # the player's other cities
  events: 0           # event tiles
  sites: 3            # free tiles to found a city on
