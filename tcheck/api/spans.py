"""Linear combinations."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from tcheck.api.inputs import Inputs, several
from tcheck.api.limits import clock_for
from tcheck.clock import DEFAULT_TIMEOUT, OutOfTime
from tcheck.core.terms import Term
from tcheck.results import FAILED, OUT_OF_TIME, UNDECIDED, VERIFIED, Point, SpanVerdict, WeightedPoint
from tcheck.search.span import Combination, find_span
from tcheck.syntax.errors import InputError
from tcheck.syntax.formulas import formulas_of, variables_of
from tcheck.syntax.symmetric import symmetrised

OBSTRUCTED = "with these weights and points, every generator sums to zero and the target does not:"


def span(
    target: Any, generators: Any, *, symmetric: bool = False, timeout: float | None = DEFAULT_TIMEOUT
) -> SpanVerdict:
    """Find coefficients that make the target a linear combination of the generators, or prove there are none.

    With `symmetric`, each generator stands for its sum over all permutations of the variables.
    """
    inputs = Inputs()
    read = [inputs.expression(target), *[part for given in several(generators) for part in inputs.expressions(given)]]
    inputs.refuse_signs("a span")
    return judge_span(read, symmetric, timeout)


def judge_span(
    read: Sequence[tuple[str, Term]],
    symmetric: bool,
    timeout: float | None,
    progress: Callable[[int], None] | None = None,
) -> SpanVerdict:
    if len(read) < 2:
        raise InputError("a span needs a target and at least one generator")
    clock = clock_for(timeout, progress)
    texts, terms = [text for text, _ in read], [term for _, term in read]
    names = variables_of(terms)
    verdict = partial(
        SpanVerdict,
        target=texts[0],
        generators=texts[1:],
        variables=names,
        symmetric=symmetric,
        _formulas=partial(formulas_of, terms),
    )
    try:
        found = find_span(terms[0], symmetrised(terms[1:], names) if symmetric else terms[1:], clock)
    except OutOfTime:
        return verdict(status=UNDECIDED, reason=OUT_OF_TIME)
    if isinstance(found, Combination):
        return verdict(status=VERIFIED, coefficients=found.coefficients)
    points = [WeightedPoint(weight, Point.of(point)) for weight, point in found.points]
    return verdict(status=FAILED, reason=OBSTRUCTED, obstruction=points)
