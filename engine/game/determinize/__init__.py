"""Determinization: sampling whole worlds that agree with what one player knows.

`information_set` copies what they know, and `build` makes a sample of it. That calls on `terrain`,
`seats`, `own` (the player's things), `seen` and `unseen` (other cities), `buildings` and `troops`
(what those hold), `armies`, `politics` and `tie_breaks`. They share the random numbers of `draws`.
Without fog, `others` takes the place of the guesses.
"""
