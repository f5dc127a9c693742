"""Trying points: a quick way to a counterexample, and never to a proof."""

import random
from collections.abc import Iterator
from fractions import Fraction
from math import gcd

from tcheck.core.forms import ONE, Atoms, Form
from tcheck.core.problem import Facts
from tcheck.core.steps import Goal
from tcheck.core.terms import COMPARE
from tcheck.search.region import Ray


class Refuted(Exception):
    """The goal fails at this point, and the facts hold there."""

    def __init__(self, point: Ray) -> None:
        self.point = point


class Evaluator:
    """Evaluates some forms at many points, in integers."""

    def __init__(self, atoms: Atoms, forms: list[Form]) -> None:
        self.atoms, self.forms = atoms, forms
        self.nodes = atoms.nodes_under(forms)
        arguments = {arg for node in self.nodes for arg in atoms.arguments[node]}
        inside = {atom for form in (*forms, *arguments) for atom, _ in form}
        self.variables = sorted(inside.difference(self.nodes, [ONE]))
        self.size = len(self.nodes) + sum(map(len, arguments)) + sum(map(len, forms))

    def __call__(self, point: Ray) -> list[int]:
        values = {atom: point.get(atom, 0) for atom in (ONE, *self.variables)}
        known: dict[Form, int] = {}
        for node in self.nodes:
            args = self.atoms.arguments[node]
            for arg in args.difference(known):
                known[arg] = sum([weight * values[atom] for atom, weight in arg])
            values[node] = max(map(known.__getitem__, args))
        return [sum([weight * values[atom] for atom, weight in form]) for form in self.forms]


class Tester:
    """Tells whether a point refutes one goal under some facts."""

    def __init__(self, atoms: Atoms, goal: Goal, facts: Facts) -> None:
        self.atoms, self.sign = atoms, goal.sign
        self.strict = [strict for _, strict in facts]
        self.evaluate = Evaluator(atoms, [goal.form, *[form for form, _ in facts]])
        self.variables, self.size = self.evaluate.variables, self.evaluate.size

    def refutes(self, point: Ray) -> bool:
        self.atoms.tick()
        value, *assumed = self.evaluate(point)
        return not COMPARE[self.sign](value, 0) and all(v >= strict for v, strict in zip(assumed, self.strict))

    def test(self, point: Ray) -> None:
        if self.refutes(point):
            raise Refuted(point)

    def sample(self, count: int, seed: int) -> None:
        choose = random.Random(seed)
        for trial in range(count):
            reach = (2, 9, 5, 100, 30, 10**4)[trial % 6]
            point = {atom: choose.randint(-reach, reach) for atom in self.variables}
            self.test({**point, ONE: 1 if trial % 12 < 8 else reach})

    def simplest(self, point: Ray) -> Ray:
        """A counterexample near this one that is easier to check by eye."""
        point = {atom: point.get(atom, 0) for atom in (ONE, *self.variables)}
        trials = max(6, 150_000 // (self.size + len(point) + 20))
        point = next(filter(self.refutes, _rescaled(point)))
        improved = True
        while improved:
            improved = False
            for atom in self.variables:
                for value in _simpler(Fraction(point[atom], point[ONE])):
                    if (trials := trials - 1) < 0:
                        return point
                    moved = {other: entry * value.denominator for other, entry in point.items()}
                    moved[atom] = value.numerator * point[ONE]
                    if self.refutes(moved):
                        point, improved = next(filter(self.refutes, _rescaled(moved))), True
                        break
        return point


def _rescaled(point: Ray) -> Iterator[Ray]:
    """The least integer point in the same direction, which serves if no constant matters; then the point."""
    direction = gcd(*[value for atom, value in point.items() if atom != ONE]) or 1
    yield {atom: 1 if atom == ONE else value // direction for atom, value in point.items()}
    shared = gcd(*point.values())
    yield {atom: value // shared for atom, value in point.items()}


def _simpler(value: Fraction) -> list[Fraction]:
    def cost(number: Fraction) -> tuple[int, int, bool]:
        return number.denominator, abs(number.numerator), number < 0

    whole = value.numerator // value.denominator
    integers = {0, 1, -1, 2, -2, 3, -3, whole, whole + 1, whole // 2, whole // 10, whole // 1000}
    nearby = {value.limit_denominator(limit) for limit in (2, 4, 10, 100, 10**4, 10**7)}
    return sorted([other for other in {*map(Fraction, integers), *nearby} if cost(other) < cost(value)], key=cost)
