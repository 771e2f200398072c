"""What players do.

`verbs/` has a module for each verb, in the form that `verb.py` gives, and `table.py` gathers them.
`dispatch.py` is how compiled code reaches them, and `orders.py` how Python does.
"""
