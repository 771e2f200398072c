description: For the drill of alliances. It has no goal, so the growth reward leads to the wonder.
extends: drill-economy

reward: outcome
ent_coef: 0.01  # with more, allies keep leaving by chance, and lose their tenure
growth_weight: 2
team_spirit: 1  # or neither allying nor shipping would pay until the whole plan had come off
