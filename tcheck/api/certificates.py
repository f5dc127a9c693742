"""Two-layer certificates for the maximum."""

import os
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from typing import Any

from tcheck.api.limits import clock_for
from tcheck.clock import OutOfTime
from tcheck.core.certificates import SymmetricSum
from tcheck.results import FAILED, OUT_OF_TIME, UNDECIDED, VERIFIED, CertificateVerdict, Counterexample, Point
from tcheck.search.certificate_points import candidates
from tcheck.syntax.certificate_file import read_certificate
from tcheck.syntax.files import name_of, read_json


def certificate(source: Any, *, timeout: float | None = None) -> CertificateVerdict:
    """Check a certificate, given as the path of its JSON file or as the same data in a dict."""
    return judge_certificate(source, timeout)


def judge_certificate(
    source: Any, timeout: float | None, progress: Callable[[int], None] | None = None
) -> CertificateVerdict:
    is_path = isinstance(source, str | os.PathLike)
    n, pairs = read_certificate(read_json(source), name_of(source)) if is_path else read_certificate(source, "the data")
    verdict = partial(CertificateVerdict, n=n, terms=len(pairs))
    try:
        total = SymmetricSum(n, pairs, clock_for(timeout, progress).tick)
        found = _differ(total, [[1] * n])  # costs nothing, and shows any one wrong coefficient
        if found is None:
            defect = next(total.defects(), None)
            if defect is None:
                return verdict(status=VERIFIED)
            found = _differ(total, candidates(n, defect))
    except OutOfTime:
        return verdict(status=UNDECIDED, reason=OUT_OF_TIME)
    return verdict(status=FAILED, reason="the maximum (left) and the sum (right) differ", counterexample=found)


def _differ(total: SymmetricSum, points: Iterable[list[int]]) -> Counterexample | None:
    for point in points:
        if (value := total.value_at(point)) != max(point):
            return Counterexample(Point.of({f"x{i}": x for i, x in enumerate(point, 1)}), Fraction(max(point)), value)
    return None
