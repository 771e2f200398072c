description: For six sides or more. Returns are noisier there, so it trusts the critic sooner.
extends: duel

network: {kind: slots}
n_steps: 64
gae_lambda: 0.97
anchor: {after_steps: null}  # its self-play does not turn into a race
