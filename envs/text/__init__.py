"""A game in words, for language models. Only `env` knows of Gymnasium.

- `env`: the environment.
- `rules`: a scenario's rules, with the `syntax` of its orders.
- `account`: what a player is told at a turn, which is the `news`, their `position` and their
  `choices`. `prices` has what orders cost, and why one is refused.
- `reading`: the order in a reply, from its JSON `objects` or by the `grammar` of its lines,
  in the game's `vocabulary`.
- `politics`: what a game with politics adds to each of these.
- `words`: the phrases that these share.
"""

from .account import describe_turn
from .env import TextEnv, text_env
from .prices import describe_refusal
from .reading import read_order
from .rules import describe_rules
from .syntax import write_order

__all__ = [
    "TextEnv",
    "describe_refusal",
    "describe_rules",
    "describe_turn",
    "read_order",
    "text_env",
    "write_order",
]
