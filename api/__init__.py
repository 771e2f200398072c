"""Fast reinforcement-learning environments for Travian-like multiplayer strategy games.

Importing the package registers its environments. The engine loads when a name is first used.
"""

import sys
from importlib.util import find_spec
from pathlib import Path

import lazy_loader

from .configs.version import VERSION

__version__ = VERSION
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)
if not find_spec("sb3_contrib"):  # help() fetches every name that is listed, and these would raise
    __all__ = [name for name in __all__ if name not in ("exploit", "sb3_vec_env", "train")]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _only_shows_help() -> bool:
    """Whether this process is `fiefdom --help` or the like, which is not to wait for Gymnasium."""
    program, *words = sys.argv or [""]
    is_command = Path(program).stem == "fiefdom" or sys.orig_argv[1:3] == ["-m", "fiefdom"]
    return is_command and (not words or words[-1] in ("-h", "--help", "--version"))


if not _only_shows_help():
    from .envs.registry import register_environments

    register_environments()
