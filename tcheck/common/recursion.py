"""Recursion of any depth, without touching the interpreter's limit, which all threads share."""

from collections.abc import Generator
from typing import Any, TypeVar

T = TypeVar("T")
Recursive = Generator[Any, Any, T]  # writes `value = yield inner(...)` for `value = inner(...)`


def unwound(call: Recursive[T]) -> T:
    """The value of the call. An exception leaves all the calls at once: no outer one can catch it."""
    calls: list[Recursive[Any]] = [call]
    value: Any = None
    while calls:
        try:
            calls.append(calls[-1].send(value))
            value = None
        except StopIteration as returned:
            calls.pop()
            value = returned.value
    return value
