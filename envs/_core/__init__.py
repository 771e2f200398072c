"""The private workings of every environment.

`games` starts, steps and restarts a batch's games, on the arrays of `step_state`. It takes their
`seeds`, their bots (`occupants`), `sampling` of legal actions and `recording` of replays from the
modules so named. `absences` says how far a step plays while no learner has a turn, and `turns`
plays one seat at a time. `attributes` has what all environments say about themselves.
"""
