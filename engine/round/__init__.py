"""The one step that moves every game, and the compiled entries that Python calls."""
