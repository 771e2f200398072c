"""The scripted bots, which are compiled. `scripted` has their base class.

`simple`, `rule`, `veteran`, `npc` and `planner` are the bots. They share `facts` about a game,
`choices` of what to buy or send, and `purchases` that work towards it.
"""
