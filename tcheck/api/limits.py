"""The time limit of a call."""

from collections.abc import Callable

from tcheck.clock import Clock
from tcheck.syntax.errors import InputError


def clock_for(timeout: float | None, progress: Callable[[int], None] | None = None) -> Clock:
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise InputError(f"the timeout is {timeout!r}; give a positive number of seconds, or None for no limit")
    return Clock(timeout, progress)
