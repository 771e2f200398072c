"""A server's other end: its `link`, an agent that `connect`s, and a language model's `tools`."""
