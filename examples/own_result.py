"""A result of one's own: Lemma 50 for b = 0. Check it with `tcheck run-all examples/own_result.py`."""

from tcheck.proofs.definitions import T, a, d, space, x1, x2, x3, x4

from tcheck import Eq
from tcheck.theory import any_member, in_span, result, subset, termwise, vector


@result(
    "lemma",
    "50b",
    "Lemma 50 for b = 0",
    given=[a >= 1, d >= 1],
    uses=[49],
    claim=subset(space(a, 0, d), space(a, 1, d)),
)
def add_a_first_extra(precompose):
    """The extra x1 + x3 never exceeds the first block, so it changes nothing."""
    first, others = (x1, x2, x3, x4), vector("y", 4 * (a - 1))
    wider = in_span(Eq(T[a, 0](first, others), T[a, 1](first, others, x1 + x3)))
    return termwise(any_member(space(a, 0, d)), lambda inner: precompose(wider, inner, b=1))
