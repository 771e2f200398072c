"""Acting once a library is imported, so that a program that never uses it need not load it."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Action = Callable[[ModuleType], None]


def when_imported(name: str, action: Action) -> None:
    """Call `action` with a module: now if it has been imported, and otherwise as soon as it is."""
    if module := sys.modules.get(name):
        action(module)
    else:
        sys.meta_path.insert(0, _Watcher(name, action))


class _Watcher:
    """Lets the other finders find one module, and adds the action to its loading."""

    def __init__(self, name: str, action: Action) -> None:
        self._waiting = {name: action}

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name not in self._waiting:
            return None
        finders = sys.meta_path[sys.meta_path.index(self) + 1 :]
        found = (one.find_spec(name, path, target) for one in finders if hasattr(one, "find_spec"))
        spec = next(filter(None, found), None)
        if spec and spec.loader:
            self._follow(spec.loader)
        return spec

    def _follow(self, loader: Any) -> None:
        execute = loader.exec_module

        def execute_and_act(module: ModuleType) -> None:
            execute(module)
            if action := self._waiting.pop(module.__name__, None):
                action(module)

        loader.exec_module = execute_and_act
