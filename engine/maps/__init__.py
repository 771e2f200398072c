"""Generated terrain, routes and lines of sight, and maps that grow as players join."""
