"""State, rules, the round, fog, the action table and features. Knows no RL library and no bot."""
