"""Maps that grow: a zone for each player who joins, and barriers where nobody came."""
