"""People: their `accounts`, their `messages`, and the `texts` that they may type."""
