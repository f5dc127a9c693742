"""What a proof of a finite claim is made of. Plain data: replay.py gives it meaning."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from tcheck.core.forms import Arguments, Form
from tcheck.core.terms import Claim

Fact = tuple[Form, bool]  # form >= 0, or form > 0 if the flag is set
Weights = tuple[tuple[Fact, int], ...]  # positive multipliers that add facts up to a contradiction


class Goal(NamedTuple):
    form: Form
    sign: str  # "==", ">=" or ">", against zero


class Cancel(NamedTuple):
    """Nothing is left of the goal but a constant, which satisfies it."""


class Refute(NamedTuple):
    """The facts and the denial of the goal contradict each other."""

    weights: Weights


class Both(NamedTuple):
    """An equation, from its two inequalities."""

    above: "Step"
    below: "Step"


class Split(NamedTuple):
    """One case for each form: that it is the first of the largest."""

    forms: tuple[Form, ...]
    cases: tuple["Step", ...]


class Order(NamedTuple):
    """winner >= loser, because loser > winner leads to a contradiction."""

    winner: Form
    loser: Form
    weights: Weights


class Prune(NamedTuple):
    """Drop dominated arguments from nodes, in the goal and in the listed facts."""

    orders: tuple[Order, ...]
    drops: tuple[tuple[int, tuple[int, ...]], ...]  # a node, and the positions of the orders that apply to it
    facts: tuple[Fact, ...]
    then: "Step"


class Flatten(NamedTuple):
    """Merge into each of these nodes the maxima nested in it."""

    nodes: tuple[int, ...]
    then: "Step"


class Add(NamedTuple):
    """A positive multiple of the goal is a positive combination of parts. Only the first need be strict."""

    scale: int
    parts: tuple[tuple[int, Form], ...]
    proofs: tuple["Step", ...]


class Sort(NamedTuple):
    """The goal and the facts are symmetric in these variables, so let them descend."""

    variables: tuple[int, ...]
    then: "Step"


class Lattice(NamedTuple):
    """A weighted sum of wires. The first wires are the leaves; each gate adds one more."""

    leaves: tuple[Form, ...]
    gates: tuple[tuple[int, tuple[int, ...]], ...]  # 1 for max or -1 for min, and earlier wires
    weights: tuple[tuple[int, int], ...]  # a wire and its coefficient
    orders: tuple[tuple[int, int], ...]  # pairs of wires, the first never below the second


class ZeroOne(NamedTuple):
    """A positive multiple of the goal is a lattice sum that satisfies it whenever each leaf is 0 or 1."""

    scale: int
    lattice: Lattice
    proofs: tuple["Step", ...]  # one for each of the lattice's orders


class Lemma(NamedTuple):
    """A case that needs only these facts. It is checked once, however often it is used."""

    goal: Goal
    facts: Collection[Fact]
    proof: "Step"


class Expand(NamedTuple):
    """Multiply out the sums of maxima in each node and in the goal, dropping dominated arguments on the way."""

    orders: tuple[Order, ...]
    drops: tuple[tuple[int, tuple[int, ...]], ...]
    then: "Step"


class Merge(NamedTuple):
    """Rebuild the goal and the listed facts from the inside out, replacing some atoms by what they equal."""

    equals: tuple[tuple[int, Form, int, "Step"], ...]  # an atom; a form, and its denominator; why they are equal
    facts: tuple[Fact, ...]
    then: "Step"


class Instance(NamedTuple):
    """The goal is a positive multiple of one that holds everywhere, with forms put for its variables."""

    general: Form
    values: tuple[tuple[int, Form], ...]
    proof: "Step"


class Bound(NamedTuple):
    """The facts keep each variable in a range, and on that box a linear bound settles the goal."""


Clause = tuple[int, ...]


class Clauses(NamedTuple):
    """Clauses over facts, numbered through the three lists. The last is empty."""

    facts: tuple[Fact, ...]
    premises: tuple[Clause, ...]
    lemmas: tuple[tuple[Clause, tuple[int, ...]], ...]  # with multipliers that refute the opposites of its literals
    resolvents: tuple[tuple[Clause, tuple[int, ...]], ...]  # with the earlier clauses that it follows from


Step = (
    Cancel
    | Refute
    | Both
    | Split
    | Prune
    | Flatten
    | Add
    | Sort
    | ZeroOne
    | Lemma
    | Expand
    | Merge
    | Instance
    | Bound
    | Clauses
)


class Proof(NamedTuple):
    atoms: tuple[str | Arguments, ...]  # what atoms 1, 2, ... stand for: a variable, or a maximum over earlier atoms
    roots: tuple[Step, ...]  # one for each relation of the claim


class Prover(NamedTuple):
    """The search, as the kernel's rules ask for it. Whatever it finds is checked."""

    find: Callable[[Claim], Proof | None]
    tick: Callable[[], None]
