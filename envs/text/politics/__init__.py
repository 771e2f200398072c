"""What politics adds to the text. Each part is empty in a game without its rule.

`rules`, `position`, `news`, `choices` and `prices` add to the modules of those names, and
`addressees` reads the players that an order names.
"""
