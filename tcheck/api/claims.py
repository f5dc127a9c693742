"""Claims."""

from typing import Any

from tcheck.common.clock import DEFAULT_TIMEOUT, Clock, OutOfTime
from tcheck.common.errors import InputError
from tcheck.deciding import unread, verdict_on
from tcheck.reading.inputs import Inputs
from tcheck.results import Verdict


def prove(claim: Any, assume: Any = (), *, timeout: float | None = DEFAULT_TIMEOUT) -> Verdict:
    """Decide a piecewise-linear claim, given as text or as a sympy relation, for all real values.

    Raises InputError if the claim cannot be read, or if the assumptions contradict each other.
    """
    clock = Clock(timeout)
    try:
        found = Inputs(clock).claims(claim, assume)
    except OutOfTime:
        return Verdict.of(unread(claim if isinstance(claim, str) else "the claim"))
    if len(found) > 1:
        raise InputError(f"the text holds {len(found)} claims; give them one at a time, or use tcheck prove --file")
    return Verdict.of(verdict_on(found[0], clock))
