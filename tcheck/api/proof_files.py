"""Saved proofs."""

from tcheck.common.clock import DEFAULT_TIMEOUT, Clock
from tcheck.common.files import Path
from tcheck.proof_files import saving
from tcheck.results import Results, Verdict


def recheck(path: Path, *, timeout: float | None = DEFAULT_TIMEOUT) -> Results:
    """Replay a saved proof with the core alone: a list with a verdict for each claim, true when all are verified."""
    _, verdicts = saving.recheck(path, Clock(timeout))
    return Results(map(Verdict.of, verdicts))
