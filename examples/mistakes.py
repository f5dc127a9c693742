"""Seven plausible slips. `tcheck run-all examples/mistakes.py` shows how each is caught."""

from tcheck.proofs.absorbing import S
from tcheck.proofs.definitions import (
    P1, P2, P3, P4, R13, R14, R23, R24, SOME_ARGUMENT, Q, T, a, b, d, n, space, x, x1, x2, x3, x4, y, z,
)  # fmt: skip

from tcheck import Eq
from tcheck.theory import MAX, ReLU, any_member, identity, in_span, inclusion, member, result, subset, vector

inputs = [y, z, x1, x2, x3, x4]


@result(
    "lemma", "halving", "53 without halving", given=SOME_ARGUMENT, claim=member(Q @ S, space(a, b + 2, 4 * a + b + 4))
)
def dropped_halving():
    return in_span(Eq((Q @ S)(inputs), 2 * T[a, b + 2](y, z, x1 + x2, x3 + x4)))


@result(
    "lemma",
    "padding",
    "50, padding with 0",
    given=[a >= 0, b >= 1, d >= 1],
    claim=subset(space(a, b, d), space(a, b + 1, d)),
)
def padding_with_zero():
    return inclusion(by=Eq(T[a, b](y, z), T[a, b + 1](y, z, 0)))


@result(
    "theorem",
    "sign",
    "41 with +R24",
    claim=Eq(MAX[5](x), (P1(x) + P2(x) + P3(x) + P4(x) + Q(x) - R13(x) - R14(x) - R23(x) + R24(x)) / 2),
)
def wrong_sign():
    return identity()


@result(
    "lemma",
    "weakened",
    "51 for b ≥ 1",
    given=[a >= 0, b >= 1, d >= 1],
    claim=subset(space(a, b, d), space(a + 1, b - 2, d)),
)
def weakened_hypothesis():
    rest = vector("z", b - 2)
    return inclusion(by=Eq(T[a, b](y, rest, x1, x2), T[a + 1, b - 2](y, (x1, x2, 0, 0), rest)))


@result(
    "lemma",
    "block",
    "51, block out of order",
    given=[a >= 0, b >= 2, d >= 1],
    claim=subset(space(a, b, d), space(a + 1, b - 2, d)),
)
def block_out_of_order():
    rest = vector("z", b - 2)
    return inclusion(by=Eq(T[a, b](y, rest, x1, x2), T[a + 1, b - 2](y, (x1, 0, x2, 0), rest)))


@result(
    "theorem", "shallow", "60 with n layers", given=[n >= 1], uses=[60], claim=member(MAX[3**n + 2], ReLU(3**n + 2, n))
)
def one_layer_too_few(main_theorem):
    return main_theorem()


@result(
    "corollary",
    "twice",
    "Padding twice",
    given=[a >= 0, b >= 1, d >= 1],
    uses=["padding"],
    claim=subset(space(a, b, d), space(a, b + 2, d)),
)
def resting_on_a_slip(padding):
    return padding(padding(any_member(space(a, b, d))), b=b + 1)
