description: For the skirmish, whose games are longer and have more to see.
extends: duel

network: {hidden: [128, 64]}
gamma: 0.996
