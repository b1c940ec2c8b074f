"""Each call is written once, as a coroutine. A blocking client runs it with no event loop."""

from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, cast, overload

P = ParamSpec("P")
R = TypeVar("R")


class Blocking:
    """Its requests block, so that its coroutines never pause."""


class call(Generic[P, R]):  # noqa: N801 (a decorator)
    """A plain method on a `Blocking` object, and an async one on any other."""

    def __init__(self, method: Callable[Concatenate[Any, P], Coroutine[Any, Any, R]]) -> None:
        self._method, self.__doc__ = method, method.__doc__

    @overload
    def __get__(self, owner: None, kind: type) -> Self: ...
    @overload
    def __get__(self, owner: Blocking, kind: type) -> Callable[P, R]: ...
    @overload
    def __get__(self, owner: object, kind: type) -> Callable[P, Coroutine[Any, Any, R]]: ...
    def __get__(self, owner: object, kind: type) -> Any:
        if owner is None:
            return self
        bound = self._method.__get__(owner)
        if not isinstance(owner, Blocking):
            return bound
        return wraps(bound)(lambda *given, **named: _finished(bound(*given, **named)))


def _finished(work: Coroutine[Any, Any, R]) -> R:
    try:
        work.send(None)
    except StopIteration as end:
        return cast("R", end.value)
    raise RuntimeError("A blocking call paused.")
