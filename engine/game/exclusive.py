"""Calls that change a game: they come one at a time, and one that is cut short is noticed."""

from collections.abc import Callable
from functools import wraps
from threading import get_ident
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])
_callers: dict[int, int] = {}  # by the id of an object, the thread that is in one of its methods


def exclusive(method: Method) -> Method:
    """Refuse a second thread, and tell the object's `_call_failed` of whatever ends a call early.

    Compiled code lets go of the GIL, so two threads in one game would tie its lists in knots.
    """

    @wraps(method)
    def call(self: Any, *arguments: Any, **keywords: Any) -> Any:
        key, thread = id(self), get_ident()
        if _callers.setdefault(key, thread) != thread:
            raise RuntimeError(
                f"another thread is using this {type(self).__name__}; give each thread its own"
            )
        try:
            return method(self, *arguments, **keywords)
        except BaseException as error:
            self._call_failed(error)
            raise
        finally:
            _callers.pop(key, None)

    return cast(Method, call)
