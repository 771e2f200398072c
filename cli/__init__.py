"""The `fiefdom` command: arguments in, tables out.

- `main` lists the commands and reads their words. `options` and `output` are what they share.
- `files`: list, new and check. `games`: match, watch and battle. `scoring`: evaluate and benchmark.
- `experiments`: balance and reproduce. `tournament` and `train` have one each.
"""
