"""What a player knows, as numbers.

- `observation`: all that a learner is given
- `vector`: its features, with those that `terrain` adds and the optional `rule_features`
- `planes`: the map around a city, for convolutional policies
- `critic_state`: each player's standing with no fog
"""
