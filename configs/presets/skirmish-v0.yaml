description: For the skirmish. Among many rivals returns are noisier, so it trusts the critic sooner.
extends: duel

network: {kind: slots}
n_steps: 64
gae_lambda: 0.97
