"""The limits of a long computation: time, work and depth."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

DEFAULT_TIMEOUT = 60.0
NO_LIMIT = float("inf")


class OutOfTime(Exception):
    pass


class OverBudget(Exception):
    pass


class Clock:
    """Counts work in ticks. Budgets are in ticks, not seconds, so every machine finds the same proof."""

    def __init__(self, timeout: float | None = None, progress: Callable[[int], None] | None = None) -> None:
        self.deadline = time.monotonic() + (NO_LIMIT if timeout is None else timeout)
        self.progress = progress
        self.work = 0
        self._limit = NO_LIMIT

    def tick(self) -> None:
        self.work += 1
        if self.work > self._limit:
            raise OverBudget
        if self.work % 32 == 0:
            if time.monotonic() > self.deadline:
                raise OutOfTime
            if self.progress:
                self.progress(self.work)

    @contextmanager
    def attempt(self, budget: int) -> Iterator[None]:
        """Run the block, and abandon it quietly after this much work."""
        outer, self._limit = self._limit, min(self._limit, self.work + budget)
        try:
            yield
        except OverBudget:
            if self.work > outer:
                raise
        finally:
            self._limit = outer


@contextmanager
def deep_recursion() -> Iterator[None]:
    """For walks over cases, which nest as deep as the claim does."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 200_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
