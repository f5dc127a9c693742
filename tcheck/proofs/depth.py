"""Results 58 to 63: from spans to the depth of networks."""

from tcheck import Eq
from tcheck.theory import (
    CPWL, MAX, Known, ReLU, Theorem, any_member, clog3, compose, each, function, implies, induction, member,
    network, own_span, result, rewrite, subset, suppose, termwise, vector,
)  # fmt: skip

from .definitions import SOME_ARGUMENT, T, a, b, block, d, j, k, n, space, x1, x2, x3, x4, y, z


@result(
    "lemma",
    58,
    "Depth of the span",
    given=[*SOME_ARGUMENT, k >= 0, d >= 1],
    claim=implies(member(T[a, b], ReLU(4 * a + b, k)), subset(space(a, b, d), ReLU(d, k))),
)
def depth_of_span() -> Theorem:
    """Neither a linear map in front nor a linear combination behind costs a layer."""
    shallow = suppose(member(T[a, b], ReLU(4 * a + b, k)))
    return termwise(any_member(space(a, b, d)), lambda inner: compose(shallow, inner))


@result(
    "lemma",
    59,
    "Blocks cost one layer",
    alias="claim 7",
    given=[a >= 1, b >= 0, k >= 0],
    uses=[12],
    claim=implies(member(T[0, a + b], ReLU(a + b, k)), member(T[a, b], ReLU(4 * a + b, k + 1))),
    remark="a ≥ 0 and a + b ≥ 1 are enough.",
)
def blocks_in_one_layer(max_of_two: Known) -> Theorem:
    """One layer computes all the blocks side by side. What remains is a plain maximum."""
    earlier, last = vector("y", 4 * j), (x1, x2, x3, x4)
    blocks = induction(
        j,
        0,
        a,
        member(function([earlier], each(block, earlier)), ReLU(4 * j, 1, outputs=j)),
        base=network(Eq(each(block, []), [])),
        step=lambda fewer: network(
            Eq(each(block, [earlier, last]), [each(block, earlier), block(last)]), fewer, max_of_two()
        ),
    )
    plain = suppose(member(T[0, a + b], ReLU(a + b, k)))
    return network(Eq(T[a, b](y, z), T[0, a + b](each(block, y), z)), plain, blocks)


MAIN = member(MAX[3**n + 2], ReLU(3**n + 2, n + 1))


@result(
    "theorem",
    60,
    "The main theorem",
    alias="theorem 1",
    given=[n >= 1],
    uses=[42, 47, 57, 58, 59],
    claim=MAIN,
    remark="Written out, the construction grows ninefold with each step of Lemma 57: 9 terms for 5 numbers, "
    "729 for 11, and 387,420,489 for 29.",
)
def main_theorem(
    max_of_five: Known, no_blocks: Known, iterate: list[Known], depth_of_span: Known, blocks_in_one_layer: Known
) -> Theorem:
    """One more layer triples the reach: a wide maximum is a combination of maxima of blocks."""
    _, whole_chain = iterate

    def step(narrow: Theorem) -> Theorem:
        plain = rewrite(no_blocks(b=3**j + 2), narrow)
        with_blocks = blocks_in_one_layer(plain, a=3**j, b=2, k=j + 1)
        wide = whole_chain(own_span(T[0, 3 ** (j + 1) + 2]), n=j + 1)
        shallow = depth_of_span(with_blocks, wide, a=3**j, b=2, k=j + 2)
        return rewrite(no_blocks(b=3 ** (j + 1) + 2), shallow)

    return induction(j, 1, n, member(MAX[3**j + 2], ReLU(3**j + 2, j + 1)), base=max_of_five(), step=step)


@result(
    "corollary",
    61,
    "Depth of any maximum",
    given=[n >= 4],
    uses=[14, 60],
    claim=member(MAX[n], ReLU(n, clog3(n - 2) + 1)),
)
def any_maximum(fewer_arguments: Known, main_theorem: Known) -> Theorem:
    """Round n - 2 up to a power of 3."""
    power = clog3(n - 2)
    return fewer_arguments(main_theorem(n=power), n=3**power + 2, m=n, k=power + 1)


DEPTH = clog3(n - 1) + 1


@result(
    "theorem",
    62,
    "All CPWL functions",
    alias="theorem 2",
    given=[n >= 3],
    uses=[6, 15, 61],
    claim=[subset(CPWL(n), ReLU(n, DEPTH)), subset(ReLU(n, DEPTH), CPWL(n))],
)
def all_functions(networks_are_cpwl: Known, wang_sun: Known, any_maximum: Known) -> list[Theorem]:
    """Each term of Wang and Sun's sum is a maximum of n + 1 numbers after an affine map."""
    signed_sum = wang_sun(any_member(CPWL(n)))
    return [
        termwise(signed_sum, lambda inner: compose(any_maximum(n=n + 1), inner)),
        networks_are_cpwl(any_member(ReLU(n, DEPTH)), k=DEPTH),
    ]


@result(
    "proposition",
    63,
    "Dyadic weights suffice",
    alias="remark 1",
    given=[n >= 1],
    uses=[60],
    weights="dyadic",
    claim=MAIN,
    remark="The chapter's list of gadget weights leaves out 2, which occurs in 2·x5 and does no harm. Its "
    "argument needs the earlier lemmas over Z[1/2], not only over R; here they are proved over every such ring. "
    "Its aside on a lower bound is not checked.",
)
def dyadic_weights(main_theorem: Known) -> Theorem:
    """The kernel tracks each denominator in the proof of Theorem 60, and only powers of 2 occur."""
    return main_theorem()
