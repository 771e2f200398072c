description: For self-play with bots in the pool, after imitating one. ladder-v1's baselines use it.

pool: {share: 0.4}
anchor: {weight: 0.002}  # enough to keep rare moves, such as conquests. More holds a long run back
