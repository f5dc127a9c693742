"""Exercises."""

from typing import Any

from tcheck import grading
from tcheck.common.clock import DEFAULT_TIMEOUT, Clock
from tcheck.reading.inputs import several
from tcheck.results import Shown, Verdict


class Exercise(Shown, grading.Exercise):
    def check(self, answer: Any, *, timeout: float | None = DEFAULT_TIMEOUT) -> Verdict:
        """The verdict on target = answer. An answer of the wrong form fails, and the reason says why."""
        return Verdict.of(grading.graded(self, answer, Clock(timeout)))


def exercise(
    target: Any, *, relus: int | None = None, hidden_layers: int | None = None, through: Any = None, assume: Any = ()
) -> Exercise:
    """Pose "write the target in another way".

    With `relus` or `hidden_layers`, the answer may bend only through relu, that often or that deep.
    With `through`, the answer is a linear map L with target = through(L(x)): a list of linear forms,
    one for each variable of `through`, in their natural order.
    """
    return Exercise(target, relus, hidden_layers, through, tuple(several(assume)))
