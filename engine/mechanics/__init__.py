"""The rules: `economy`, `war` and `seats`; cities, the clock, and what the fog lets through."""
