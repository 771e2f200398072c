description: For a long run of imitation and self-play. The shipped champions were made with it.
extends: duel

network: {hidden: [128, 128]}
learning_rate: 0.005
ent_coef: 0.01
gamma: 0.997
growth_weight: 1
imitation: {cloning_steps: 2000000, tether_steps: 3000000}
