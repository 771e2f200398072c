"""The strongest scripted bot: it plays by estimates of battles and of what pays."""
