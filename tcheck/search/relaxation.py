"""Closes a case by linear reasoning alone, knowing of each maximum only that it is at least its arguments."""

from collections.abc import Iterator
from math import lcm

from tcheck.core.forms import Atoms, Form, combine, constant_of, minus, unit
from tcheck.core.steps import Fact, Weights
from tcheck.search.region import Ray, Region, value_at

MOST_NODES = 400  # beyond this the tableau costs more than the cases it saves


def relaxed_point(atoms: Atoms, region: Region, nodes: list[int]) -> Ray:
    """A point of the region at which no node is below an argument. Raises Empty if there is none."""
    while True:
        point = region.point()
        broken = []
        for node in nodes:
            if node not in region.atoms:
                point[node] = max(value_at(arg, point) for arg in atoms.arguments[node])
            elif over := [arg for arg in atoms.arguments[node] if value_at(arg, point) > point.get(node, 0)]:
                broken.append(_bound(node, max(over, key=lambda arg: value_at(arg, point))))
        if not broken:
            return point
        region = region.within(broken)


def termwise_bound(atoms: Atoms, denied: Fact) -> Weights | None:
    """For a long sum of maxima: bound each by its shortest argument, or each by the mean of its arguments."""
    form, strict = denied
    tops = [(atom, -value) for atom, value in form if atom in atoms.arguments]
    if any(weight < 0 for _, weight in tops):
        return None
    for choices in _guesses(atoms, [node for node, _ in tops]):
        scale = lcm(*{len(chosen) for chosen in choices})
        weights = [(denied, scale)]
        for (node, weight), chosen in zip(tops, choices):
            weights += [(_bound(node, arg), weight * scale // len(chosen)) for arg in chosen]
        total = constant_of(combine([(weight, fact[0]) for fact, weight in weights]))
        if total is not None and (total < 0 or (total == 0 and strict)):
            return tuple(weights)
    return None


def _guesses(atoms: Atoms, nodes: list[int]) -> Iterator[list[list[Form]]]:
    yield [
        [min(atoms.arguments[node], key=lambda arg: (constant_of(arg) is None, len(arg)))] for node in nodes
    ]
    yield [list(atoms.arguments[node]) for node in nodes]


def _bound(node: int, arg: Form) -> Fact:
    return minus(unit(node), arg), False
