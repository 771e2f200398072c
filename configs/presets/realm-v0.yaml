description: The same as the skirmish's.
extends: skirmish
