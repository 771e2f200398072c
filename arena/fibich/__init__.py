"""The experiment of Fibich's thesis (2018, chapter 4).

`running` is the call. It plays the `games` of the `design`, and keeps them in the `store`.
The `findings` come from `inference`, and `report` writes and plots them.
"""
