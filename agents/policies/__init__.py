"""Trained agents: `policy` and `champion`, with their `network`, `sampling` and `sb3_zip`."""
