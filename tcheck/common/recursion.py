"""Recursion of any depth, without touching the interpreter's limit, which all threads share."""

from collections.abc import Generator
from typing import Any, TypeVar

T = TypeVar("T")
Recursive = Generator[Any, Any, T]  # writes `value = yield inner(...)` for `value = inner(...)`


def stepwise(call: Recursive[T]) -> Generator[None, None, T]:
    """Makes the call, and pauses before each inner one. An exception leaves them all: no outer one can catch it."""
    calls: list[Recursive[Any]] = [call]
    value: Any = None
    while calls:
        try:
            calls.append(calls[-1].send(value))
        except StopIteration as returned:
            calls.pop()
            value = returned.value
        else:
            value = None
            yield
    return value


def finished(pausing: Generator[Any, None, T]) -> T:
    """What a generator returns in the end."""
    try:
        while True:
            next(pausing)
    except StopIteration as returned:
        return returned.value


def unwound(call: Recursive[T]) -> T:
    return finished(stepwise(call))
