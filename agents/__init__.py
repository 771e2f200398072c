"""Everything that picks an action, and seating it in a world.

- `base`, `task`: what an agent is, and what it may know before a game begins.
- `specs`, `spec_syntax`, `shipped`: the agent that a name or a path stands for.
- `seating`, `rollouts`, `advice`: playing worlds with agents, and asking what one would do.
- `bots`, `search`, `policies`, `users`: the kinds of agent.
- `hosted`: agents in other processes.
"""
