"""Looks for a proof of a claim, or for a point at which it fails. Nothing is checked here."""

from fractions import Fraction

from tcheck.candidates import Argument, Candidate, Objection
from tcheck.common.clock import Clock
from tcheck.core.forms import ONE, Atoms
from tcheck.core.problem import Problem
from tcheck.core.steps import Proof, Prover
from tcheck.core.terms import Claim
from tcheck.search.points import Refuted, Tester
from tcheck.search.region import Ray
from tcheck.search.solver import Solver
from tcheck.search.tasks import Task


class Contradictory(Exception):
    """No point satisfies the assumptions."""


def candidate_for(claim: Claim, clock: Clock) -> Candidate:
    """Raises OutOfTime when the clock does, and Contradictory for a claim about no point at all."""
    problem = Problem(claim, Atoms(clock.tick))
    solver = Solver(problem.atoms, clock, problem.normal)
    witness = solver.point_of(problem.facts)
    if witness is None:
        raise Contradictory
    found = _search(problem, solver)
    return Argument(found, _named(problem, witness)) if isinstance(found, Proof) else found


def prover(clock: Clock) -> Prover:
    """The search, as the kernel's rules ask for it."""

    def find(claim: Claim) -> Proof | None:
        problem = Problem(claim, Atoms(clock.tick))
        found = _search(problem, Solver(problem.atoms, clock, problem.normal))
        return found if isinstance(found, Proof) else None

    return Prover(find, clock.tick)


def _search(problem: Problem, solver: Solver) -> Proof | Objection:
    assumed = problem.claim.assumptions
    orders = [(left, right) for left, sign, right in assumed if "<" not in sign]
    orders += [(right, left) for left, sign, right in assumed if ">" not in sign]
    roots = []
    for goal, relation in zip(problem.goals, problem.claim.relations):
        try:
            roots.append(solver.solve(Task(goal, problem.facts, relation, orders)))
        except Refuted as refuted:
            tester = Tester(problem.atoms, solver.clock, goal, problem.facts)
            return Objection(_named(problem, tester.simplest(refuted.point)))
    return Proof(problem.atoms.listed(), tuple(roots))


def _named(problem: Problem, point: Ray) -> dict[str, Fraction]:
    return {name: Fraction(point.get(atom, 0), point[ONE]) for name, atom in problem.atoms.variables.items()}
