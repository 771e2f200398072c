"""The private workings of every environment.

`games` starts, steps and restarts a batch's games, on the arrays of `step_state`. It takes their
`seeds`, their `starts`, their bots (`occupants`, `opponents`), `sampling` of legal actions,
`counter_rewards`, a user's `reward_function` and `recording` of replays from the modules so named.
`absences` says how far a step plays while no learner has a turn, `moves` plays exact orders and
waits, and `turns` one seat at a time. `weights` serves the lists that games draw from. `attributes`
has what all environments say about themselves.
"""
