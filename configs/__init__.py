"""Games and scenarios: the YAML files, their schemas, their limits and their loader."""
