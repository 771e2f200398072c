"""Playing whole games, and measuring agents and rules by them.

- `matches`, `evaluation`, `ladders/`, `demonstrations`, `watching`: a public call each.
- `tournament/`, `balance/`, `fibich/`: the long runs, which keep their results in a folder.
- `calls`: what those calls share. `stores`: a long run's folder and its SQLite file.
- `games` plays line-ups. `pools` runs jobs on this machine's cores, and `clusters` on Dask's.
  `hosting` keeps agents open on their workers.
- `ratings`, `intervals`: statistics.
"""
