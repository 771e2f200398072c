"""The rules: `economy`, `war`, `seats` and `politics`; cities, the clock, and the fog."""
