"""Python's side: `World`, batches of worlds, and their contents as named values."""
