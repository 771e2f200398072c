"""The top of the ladder: it plays by estimates of battles and of what pays."""
