"""Tournaments.

`running` is the call. `schedules` says who plays whom, `runner` plays them, and `standings` adds up
the `rows` of their games. `store` writes the folder, and `results` reads it. `matchups` lends
the runner to benchmarks and balance reports.
"""
