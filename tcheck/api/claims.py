"""Deciding claims."""

from collections.abc import Callable
from typing import Any

from tcheck.api.inputs import Inputs, verdict_on
from tcheck.api.limits import clock_for
from tcheck.clock import DEFAULT_TIMEOUT, OutOfTime
from tcheck.results import FAILED, OUT_OF_TIME, UNDECIDED, VERIFIED, Counterexample, Verdict
from tcheck.search.engine import Contradictory, Disproved, decide
from tcheck.syntax.errors import InputError, shortened
from tcheck.syntax.formulas import chain_of
from tcheck.syntax.reader import Written


def prove(claim: Any, assume: Any = (), *, timeout: float | None = DEFAULT_TIMEOUT) -> Verdict:
    """Decide a piecewise-linear claim, given as text or as a sympy relation, for all real values.

    Raises InputError if the claim cannot be read, or if the assumptions contradict each other.
    """
    found = Inputs().claims(claim, assume)
    if len(found) > 1:
        raise InputError(f"the text holds {len(found)} claims; give them one at a time, or use tcheck prove --file")
    return judge(found[0], timeout)


def judge(written: Written, timeout: float | None, progress: Callable[[int], None] | None = None) -> Verdict:
    try:
        outcome = decide(written.claim, clock_for(timeout, progress))
    except OutOfTime:
        return verdict_on(written, UNDECIDED, reason=OUT_OF_TIME)
    except Contradictory:
        assumed = shortened("; ".join(written.assumed), 200)
        raise InputError(f"the assumptions contradict each other: no point has {assumed}. Drop or change one") from None
    if not isinstance(outcome, Disproved):
        return verdict_on(written, VERIFIED, _outcome=outcome)
    link = outcome.violation.link
    relations, named = written.claim.relations, written.formulas()
    reason = f"{shortened(chain_of([relations[link]], named).text, 200)} is false" if len(relations) > 1 else ""
    found = Counterexample.of(written.claim, *outcome)
    return verdict_on(written, FAILED, reason=reason, counterexample=found)
