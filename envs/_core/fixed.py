"""Refusing the settings that an environment could only ignore once it has been made."""

from collections.abc import Mapping
from typing import Any, NoReturn

from fiefdom.configs.errors import InputError

from ..options import EnvOptions

KEYWORDS = frozenset(
    {*EnvOptions.__annotations__, "scenario", "opponents", "allies", "seat", "bots", "mask_in_obs"}
)


class FixedKeywords:
    """It has an attribute for each keyword that made it, which cannot be set.

    Gymnasium's `set_attr` and `set_wrapper_attr` reach only the attributes that can be read.
    """

    _keywords: dict[str, Any] = {}


def refuse_change(name: str) -> NoReturn:
    advice = "; hand_over() changes who plays a seat" * (name in ("opponents", "allies", "bots"))
    raise InputError(f"{name} is fixed once an environment is made: make a new one{advice}")


def _fixed(name: str) -> property:
    def write(env: FixedKeywords, value: Any) -> None:
        if type(env).__module__.startswith("fiefdom."):
            refuse_change(name)
        vars(env)[name] = value  # a user's subclass may have its own use for the name

    return property(lambda env: vars(env).get(name, env._keywords.get(name)), write)


for _name in KEYWORDS:
    setattr(FixedKeywords, _name, _fixed(_name))


def refuse_reset_options(options: Mapping[str, Any] | None, *, only_ours: bool = False) -> None:
    """PettingZoo's API wants options that mean nothing here to pass, and so asks `only_ours`."""
    for key in options or ():
        if key == "reset_mask":
            raise InputError("reset_mask is not supported: each game resets itself when it ends")
        if key == "seed":
            raise InputError("the seed is no option: call reset(seed=...)")
        if key in KEYWORDS:
            raise InputError(f"reset() cannot change {key}: give it when you make the environment")
        if key == "world" or not only_ours:
            raise InputError(f"reset() takes no option {key!r:.60}: it always starts a new game")
