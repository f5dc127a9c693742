"""Proves an equation whose maker knows the way: as a weighted sum of smaller equations."""

from collections.abc import Sequence
from math import lcm
from typing import NamedTuple

from tcheck.candidates import Argument
from tcheck.common.clock import Clock
from tcheck.core import steps
from tcheck.core.forms import Atoms, combine_scaled
from tcheck.core.problem import Problem
from tcheck.core.steps import Goal
from tcheck.core.terms import Claim, Rational, Relation, Term, linear
from tcheck.search.engine import Solver
from tcheck.search.lattices import lattice_of

MOST_LEAVES = 18  # with thousands of terms, the 0-1 step is slower than cases beyond this


class Link(NamedTuple):
    weight: Rational
    left: Term
    right: Term
    orders: Sequence[tuple[Term, Term]] = ()  # true inequalities that may help


def argument_by_links(equation: Relation, links: Sequence[Link], clock: Clock) -> Argument:
    """Raises Refuted if a link is false."""
    problem = Problem(Claim((equation,)), Atoms(clock.tick))
    solver = Solver(problem.atoms, clock)
    whole = combine_scaled([(1, problem.normal[equation.left]), (-1, problem.normal[equation.right])])
    parts, proofs = [], []
    for weight, left, right, orders in links:
        sides = Relation(linear([(weight, left)]), "==", linear([(weight, right)]))
        normal = problem.atoms.normalise([sides.left, sides.right, left, right, *[t for pair in orders for t in pair]])
        parts.append(combine_scaled([(1, normal[sides.left]), (-1, normal[sides.right])]))
        lattice = lattice_of(sides, orders, normal)
        small = lattice if lattice and len(lattice.leaves) <= MOST_LEAVES else None
        proofs.append(solver.solve(Goal(parts[-1][0], "=="), frozenset(), small))
    parts.insert(0, combine_scaled([(1, whole), *[(-1, part) for part in parts]]))  # what the links leave
    proofs.insert(0, solver.solve(Goal(parts[0][0], "=="), frozenset()))
    common = lcm(whole[1], *[below for _, below in parts])
    weighted = tuple((common // below, form) for form, below in parts)
    root = steps.Add(common // whole[1], weighted, tuple(proofs))
    return Argument(steps.Proof(problem.atoms.listed(), (root,)), {})
