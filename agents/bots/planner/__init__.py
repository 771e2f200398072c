"""Barata's player: a strategy agent sets goals, and economy and military agents plan for them."""
