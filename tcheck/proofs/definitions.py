"""Definitions 45 and 46, and the nine terms of M (equation (2) of Bakaev et al.)."""

from sympy import Rational, symbols

from tcheck import Max
from tcheck.theory import define, define_span, each, parameters, vector

a, b, d, j, k, m, n = parameters("a b d j k m n")
x1, x2, x3, x4, x5 = x = symbols("x1:6")
y, z = vector("y", 4 * a), vector("z", b)  # the block inputs and the extra arguments of T[a, b]

SOME_ARGUMENT = [a >= 0, b >= 0, a + b >= 1]

block = define("block", [x1, x2, x3, x4], Max(x1, x2) + Max(x3, x4), heading="Definition 45")

T = define(
    "T",
    [y, z],
    Max(each(block, y), z),
    over=[a, b],
    heading="Definition 45",
    about="y holds the 4a block inputs and z the b extra arguments; block* takes y four at a time.",
)

space = define_span(T, heading="Definition 46")  # space(a, b, d)

P1 = define("P1", x, Max(2 * x5, x1 + x2, Max(x1, x3) + Max(x1, x4)))
P2 = define("P2", x, Max(2 * x5, x1 + x2, Max(x2, x3) + Max(x2, x4)))
P3 = define("P3", x, Max(2 * x5, x3 + x4, Max(x3, x1) + Max(x3, x2)))
P4 = define("P4", x, Max(2 * x5, x3 + x4, Max(x4, x1) + Max(x4, x2)))
Q = define("Q", x, Max(2 * x5, x1 + x2, x3 + x4))
R13 = define("R13", x, Max(2 * x5, x1 + x3, x1 + x2, x3 + x4))
R14 = define("R14", x, Max(2 * x5, x1 + x4, x1 + x2, x3 + x4))
R23 = define("R23", x, Max(2 * x5, x2 + x3, x1 + x2, x3 + x4))
R24 = define("R24", x, Max(2 * x5, x2 + x4, x1 + x2, x3 + x4))

M = define("M", x, (P1(x) + P2(x) + P3(x) + P4(x) + Q(x) - R13(x) - R14(x) - R23(x) - R24(x)) / 2)

HALF = Rational(1, 2)
