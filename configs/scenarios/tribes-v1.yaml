description: Six players of Travian's three tribes, who may ally, trade and race to a wonder.
extends: tribes-v0
game: tribes-v1
slots: {allies: 2}
