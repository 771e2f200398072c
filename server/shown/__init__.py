"""What a player is sent. Each function takes their knowledge, and none takes the world's truth.

`description` is the game's rules and icons, `state` is the player's position, `previews` says what
an order would cost and do, and `league` is the public table.
"""
