"""The top of the ladder: the `bot` wages `war` and does its `spending` by `estimates`."""
