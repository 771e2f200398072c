description: The same as the duel's.
extends: duel
