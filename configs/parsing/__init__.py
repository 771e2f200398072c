"""From YAML text to checked settings: `documents` reads one source, and `layers` merges many."""
