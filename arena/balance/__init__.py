"""Whether a game is fair, varied and decisive."""
