"""Integer expressions in parameters, and what follows from inequalities between them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from tcheck.core import terms
from tcheck.core.checker import check
from tcheck.core.steps import Prover
from tcheck.core.terms import Claim, Rejected, Relation, Term

Unknown = str | tuple[str, "Index"]  # a parameter, ("pow3", e) for 3^max(e, 0), or ("clog3", e)
LARGEST_EXPONENT = 8000


def is_proved(claim: Claim, prover: Prover) -> bool:
    proof = prover.find(claim)
    if proof is not None:
        check(claim, proof, prover.tick)
    return proof is not None


@dataclass(frozen=True)
class Index:
    constant: int = 0
    parts: frozenset[tuple[Unknown, int]] = frozenset()

    def __post_init__(self) -> None:
        if any(type(value) is not int for value in (self.constant, *[weight for _, weight in self.parts])):
            raise Rejected("an index has integer coefficients")

    def __add__(self, other: "Index | int") -> "Index":
        if isinstance(other, int):
            return Index(self.constant + other, self.parts)
        total: Counter[Unknown] = Counter()
        for unknown, weight in (*self.parts, *other.parts):
            total[unknown] += weight
        return Index(self.constant + other.constant, frozenset(pair for pair in total.items() if pair[1]))

    def __mul__(self, factor: int) -> "Index":
        return Index(self.constant * factor, frozenset((u, w * factor) for u, w in self.parts if factor))

    def __sub__(self, other: "Index | int") -> "Index":
        return self + other * -1

    def unknowns(self) -> set[Unknown]:
        """The parameters and functions in the index, at any depth."""
        found = {unknown for unknown, _ in self.parts}
        return found.union(*[unknown[1].unknowns() for unknown in found if not isinstance(unknown, str)])

    def substitute(self, values: Mapping[str, "Index"]) -> "Index":
        total = Index(self.constant)
        for unknown, weight in self.parts:
            if isinstance(unknown, str):
                total += values.get(unknown, parameter(unknown)) * weight
            else:
                total += {"pow3": pow3, "clog3": clog3}[unknown[0]](unknown[1].substitute(values)) * weight
        return total


def parameter(name: str) -> Index:
    return Index(0, frozenset([(name, 1)]))


def pow3(exponent: Index) -> Index:
    if exponent.parts:
        return Index(0, frozenset([(("pow3", exponent), 1)]))
    if exponent.constant > LARGEST_EXPONENT:
        raise Rejected(f"a power of 3 may have an exponent of at most {LARGEST_EXPONENT}")
    return Index(3 ** max(exponent.constant, 0))


def clog3(value: Index) -> Index:
    """The least m >= 0 with 3^m >= value."""
    if value.parts:
        return Index(0, frozenset([(("clog3", value), 1)]))
    exponent = 0
    while 3**exponent < value.constant:
        exponent += 1
    return Index(exponent)


def follows(goal: Index, known: Sequence[Index], prover: Prover) -> bool:
    """Whether goal >= 0 holds for all integers at which every known index is >= 0."""
    if any(goal.parts == fact.parts and goal.constant >= fact.constant for fact in (Index(), *known)):
        return True
    names: dict[Unknown, Term] = {}

    def term(index: Index) -> Term:
        parts = [(w, names.setdefault(u, terms.variable(f"i{len(names)}"))) for u, w in index.parts]
        return terms.linear(parts, index.constant)

    # The largest of some numbers is >= 0 when one of them is. Integers let goal > -1 stand for goal >= 0.
    clauses = [[fact] for fact in known] + _facts_about([goal, *known])
    zero = terms.number(0)
    assumed = [Relation(terms.maximum(list(map(term, clause))), ">=", zero) for clause in clauses]
    return is_proved(Claim((Relation(term(goal + 1), ">", zero),), tuple(assumed)), prover)


def _facts_about(indices: Iterable[Index]) -> list[list[Index]]:
    """All that is known of pow3 and clog3. Each fact lists indices of which at least one is >= 0."""
    applied = {u for index in indices for u in index.unknowns() if not isinstance(u, str)}
    exponents = {argument for name, argument in applied if name == "pow3"}
    clauses = []
    for value in [argument for name, argument in applied if name == "clog3"]:
        clauses += [[clog3(value)], [pow3(clog3(value)) - value]]
        exponents.add(clog3(value))
    for e in exponents:
        clauses += [[pow3(e) - 1], [e - 1, Index(1) - pow3(e)]]  # at least 1; and 1 unless e >= 1
    for e, f in permutations(exponents, 2):
        clauses.append([e - f - 1, f - e - 1, pow3(e) - pow3(f)])  # equal exponents, equal powers
        gap = pow3(f) - pow3(e) * 3  # zero if f = e + 1 and e >= 0
        clauses += [[f - e - 2, e - f, e * -1 - 1, side] for side in (gap, gap * -1)]
    return clauses
