"""What players do.

`verbs/` has a module for each verb, in the form that `verb.py` gives, and `table.py` gathers them.
`dispatch.py` is how compiled code reaches them, and `orders.py` how Python does. The political
verbs are a step further off, in `political.py`, so that only the games that have them compile them.
"""
