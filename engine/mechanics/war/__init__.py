"""Armies, from their march to the battle, the dead and the capture; and event tiles."""
