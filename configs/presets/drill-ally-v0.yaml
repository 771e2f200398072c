description: For the drill of alliances. It has no goal, so the growth reward leads to the wonder.
extends: drill-economy

reward: outcome
growth_weight: 2
