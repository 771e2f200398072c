"""Everything that picks an action, and seating it in a world."""
