"""The world as it runs.

- `clock` plays its rounds in real time, and `push` tells clients of them.
- `game` is one round, and one player's joining.
- `seats` says who has each, among the agents of the `roster`; `orders` queues people's.
- `history` stores the world, as a snapshot and the rounds since.
"""
