description: For six sides or more. Returns are noisier there, so it trusts the critic sooner.
extends: duel

network: {kind: slots}
n_steps: 64
gae_lambda: 0.97
pool: {truce_share: 0}  # its self-play is too peaceful as it is
