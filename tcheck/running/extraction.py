"""Runs a derivation as a program: at fixed parameters it yields the combination or the network that it promises."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations_with_replacement, permutations, product
from math import lcm
from typing import Any, NamedTuple

from tcheck.common.errors import InputError
from tcheck.core.certificates import Pair
from tcheck.core.forms import ONE, ZERO, Atoms, Scaled, combine_scaled, times, unit
from tcheck.core.kernel import Theorem
from tcheck.core.language import Equal, Function, Hypothesis, Matrix, Member, Net, Slice, Span, substitute
from tcheck.core.terms import Rational
from tcheck.theory.integers import fixed, value_of

# A network with skip connections: its outputs, as forms in x1, x2, ... and two-way maxima of such forms.
Circuit = tuple[Scaled, ...]
# For a Net, a circuit; for a Span, its terms as (coefficient, the inner map's witness); for an equation, None.
Witness = Any

MOST_TERMS = 1000
LARGEST_CERTIFICATE = 6


class Expansion(NamedTuple):
    """One term of a sum, and the terms of another span that an outermost span elimination put for it."""

    weight: Rational
    outer: Function
    inner: Witness
    new_outer: Function
    terms: Witness


class Circuits:
    """Circuits over one table of atoms, so that equal neurons are one neuron."""

    def __init__(self, tick: Callable[[], None] = lambda: None) -> None:
        self.atoms = Atoms(tick)
        self._inputs: list[int] = []

    def inputs(self, count: int) -> Circuit:
        while len(self._inputs) < count:
            self._inputs.append(self.atoms.variable(f"x{len(self._inputs) + 1}"))
        return tuple((unit(atom), 1) for atom in self._inputs[:count])

    def affine(self, rows: Sequence[Sequence[Rational]]) -> Circuit:
        columns = (*self.inputs(len(rows[0]) - 1), (unit(ONE), 1))
        return tuple(combine_scaled([part for part in zip(row, columns) if part[0]]) for row in rows)

    def compose(self, outer: Circuit, inner: Circuit) -> Circuit:
        # Maxima commute with a positive scale, so the inner denominators can be cleared and put back.
        common = lcm(*[below for _, below in inner])
        self.inputs(len(inner))
        substitution = {atom: times(common // below, form) for atom, (form, below) in zip(self._inputs, inner)}
        substitution[ONE] = times(common, unit(ONE))
        forms = self.atoms.rewrite([form for form, _ in outer], substitution=substitution)
        return tuple(combine_scaled([(1, (form, below * common))]) for form, (_, below) in zip(forms, outer))


class Extraction:
    def __init__(self, circuits: Circuits) -> None:
        self.circuits = circuits
        self.expansions: list[Expansion] = []
        self._nested = 0
        self._closed: dict[tuple[Theorem, frozenset[tuple[str, int]]], Witness] = {}

    def witness(self, theorem: Theorem, values: Mapping[str, int], given: Mapping[Hypothesis, Witness] = {}) -> Witness:
        """`given` holds a witness for each membership among the hypotheses."""
        if isinstance(theorem.conclusion, Equal):
            return None
        if any(hypothesis in given for hypothesis in theorem.hypotheses):
            return self._by_rule(theorem, values, given)
        key = theorem, frozenset(values.items())
        if key not in self._closed:
            self._closed[key] = self._by_rule(theorem, values, given)
        return self._closed[key]

    def _by_rule(self, theorem: Theorem, values: Mapping[str, int], given: Mapping[Hypothesis, Witness]) -> Witness:
        self.circuits.atoms.tick()
        premises, detail = theorem.premises, theorem.detail

        def of(premise: Theorem, more: Mapping[Hypothesis, Witness] = {}, **changed: int) -> Witness:
            return self.witness(premise, {**values, **changed}, {**given, **more})

        match theorem.rule:
            case "assume":
                return given[theorem.conclusion]
            case "cut":
                return of(premises[1], {premises[0].conclusion: of(premises[0])})
            case "instantiate" | "restate":
                indices, images = detail if theorem.rule == "instantiate" else ({}, detail)
                inner = {**values, **{name: value_of(index, values) for name, index in indices.items()}}
                return self.witness(
                    premises[0], inner, {old: given[new] for old, new in images.items() if new in given}
                )
            case "rewrite":
                return of(premises[0])
            case "induct":
                name, low, high, claim = detail
                steps = range(value_of(low, values), value_of(high, values))
                _within_limit(steps.stop - steps.start)
                reached = of(premises[0])
                for j in steps:
                    reached = of(premises[1], {claim: reached}, **{name: j})
                return reached
            case "leaf":
                return self._leaf(theorem.conclusion.function, values)
            case "compose":
                return self.circuits.compose(of(premises[0]), of(premises[1]))
            case "certify":
                return self.circuits.compose(self._certified(*detail), of(premises[0]))
            case "stack":
                return tuple(output for premise in premises for output in of(premise))
            case "generator":
                return [(1, of(premises[0]))]
            case "combine":
                return _sum(theorem, list(zip(detail, map(of, premises))))
            case "eliminate":
                terms = of(premises[0])
                self._nested += 1
                images = [of(premises[1], {detail: inner}) for _, inner in terms]
                self._nested -= 1
                self._record(theorem, values, terms, images)
                return _sum(theorem, [(weight, image) for (weight, _), image in zip(terms, images)])
        raise InputError("it rests on a cited statement, which comes with no construction")

    def _record(self, theorem: Theorem, values: Mapping[str, int], terms: Witness, images: list[Witness]) -> None:
        match theorem.premises[0].conclusion, theorem.conclusion:
            case Member(function, Span(old)), Member(same, Span(new)) if function == same and not self._nested:
                old, new = substitute(old, fixed(values)), substitute(new, fixed(values))
                self.expansions += [Expansion(w, old, inner, new, image) for (w, inner), image in zip(terms, images)]

    def _certified(self, n: int, pairs: Sequence[Pair]) -> Circuit:
        """The certificate's sum, over inputs that stand for the maxima of all pairs."""
        if n > LARGEST_CERTIFICATE:
            raise InputError(
                f"the instance is too large to write out: each term of its certificate is a sum of {n}! terms"
            )
        edges = list(combinations_with_replacement(range(n), 2))
        wires = dict(zip(map(frozenset, edges), self.circuits.inputs(len(edges))))
        parts = []
        for order, (coefficient, *sides) in product(permutations(range(n)), pairs):
            sums = [
                combine_scaled([(1, wires[frozenset([order[i - 1], order[j - 1]])]) for i, j in side]) for side in sides
            ]
            parts.append((coefficient, self.circuits.atoms.extreme(1, sums)))
        return (combine_scaled(parts),)

    def _leaf(self, function: Function, values: Mapping[str, int]) -> Circuit:
        if isinstance(function, Slice):
            start = value_of(function.start, values)
            return self.circuits.inputs(start + value_of(function.outputs, values))[start:]
        if isinstance(function, Matrix):
            return self.circuits.affine(function.rows)
        return (self.circuits.atoms.extreme(1, [*self.circuits.inputs(1), (ZERO, 1)]),)


def _sum(theorem: Theorem, parts: Sequence[tuple[Rational, Witness]]) -> Witness:
    if isinstance(theorem.conclusion.children()[1], Net):
        weights = [weight for weight, _ in parts]
        return tuple(combine_scaled(list(zip(weights, outputs))) for outputs in zip(*[part for _, part in parts]))
    _within_limit(sum(len(part) for _, part in parts))
    return [(weight * own, inner) for weight, part in parts for own, inner in part]


def _within_limit(count: int) -> None:
    if count > MOST_TERMS:
        raise InputError(f"the instance is too large to write out: it has more than {MOST_TERMS:,} terms or steps")
