"""The `bot` wages `war` and does its `spending` by `estimates`."""
