"""Users' own agents: `agent` plays a class or an object, and `modules` loads one from its file."""
