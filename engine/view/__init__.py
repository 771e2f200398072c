"""One player's window on a world: the slots around a city, and what is known of each."""
