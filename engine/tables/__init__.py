"""A scenario turned into the `Rules` that compiled code reads.

- `rulebook`: all that follows from one scenario, and `rulebook_set`: those of one batch
- `encoding`: the record itself, with its `terrain` and its `frontier`
"""
