"""Looks for a proof of a claim, or for a point at which it fails. Nothing is checked here."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from tcheck.candidates import Argument, Candidate, Objection
from tcheck.common.clock import Clock
from tcheck.core import steps
from tcheck.core.forms import ONE, ZERO, Atoms, combine, minus, times, unit
from tcheck.core.lattice import bad_vector, wires_of
from tcheck.core.problem import Facts, Problem, denial, descending
from tcheck.core.steps import Goal, Lattice, Proof, Prover, Step
from tcheck.core.terms import Claim, Relation
from tcheck.search import structure
from tcheck.search.cases import CaseSearch, is_settled
from tcheck.search.lattices import lattice_of
from tcheck.search.points import Evaluator, Refuted, Tester
from tcheck.search.region import Ray
from tcheck.search.relaxation import termwise_bound

FEW_LEAVES = 4  # up to here cases are as quick as the 0-1 step, and explain more
ABSURD = Goal(ZERO, ">")


class Contradictory(Exception):
    """No point satisfies the assumptions."""


def candidate_for(claim: Claim, clock: Clock) -> Candidate:
    """Raises OutOfTime when the clock does, and Contradictory for a claim about no point at all."""
    problem = Problem(claim, Atoms(clock.tick))
    witness = Solver(problem.atoms, clock).point_of(problem.facts)
    if witness is None:
        raise Contradictory
    found = _search(problem, clock)
    return Argument(found, _named(problem, witness)) if isinstance(found, Proof) else found


def prover(clock: Clock) -> Prover:
    """The search, as the kernel's rules ask for it."""

    def find(claim: Claim) -> Proof | None:
        found = _search(Problem(claim, Atoms(clock.tick)), clock)
        return found if isinstance(found, Proof) else None

    return Prover(find, clock.tick)


def _search(problem: Problem, clock: Clock) -> Proof | Objection:
    solver = Solver(problem.atoms, clock)
    roots = []
    for goal, relation in zip(problem.goals, problem.claim.relations):
        lattice = None if is_settled(goal) else _lattice(problem, relation)
        try:
            roots.append(solver.solve(goal, problem.facts, lattice))
        except Refuted as refuted:
            return Objection(_named(problem, Tester(problem.atoms, goal, problem.facts).simplest(refuted.point)))
    return Proof(problem.atoms.listed(), tuple(roots))


def _named(problem: Problem, point: Ray) -> dict[str, Fraction]:
    return {name: Fraction(point.get(atom, 0), point[ONE]) for name, atom in problem.atoms.variables.items()}


def _lattice(problem: Problem, relation: Relation) -> Lattice | None:
    assumed = problem.claim.assumptions
    orders = [(left, right) for left, sign, right in assumed if "<" not in sign]
    orders += [(right, left) for left, sign, right in assumed if ">" not in sign]
    lattice = lattice_of(relation, orders, problem.normal)
    if lattice is None or len(lattice.leaves) <= FEW_LEAVES:
        return None
    independent = all(len(leaf) <= 1 for leaf in lattice.leaves)  # otherwise it seldom succeeds
    return lattice if independent or len(lattice.leaves) <= 14 else None


class Solver:
    """Tries what is cheap and often decisive, then falls back on cases. Raises Refuted for a false goal."""

    def __init__(self, atoms: Atoms, clock: Clock) -> None:
        self.atoms, self.clock = atoms, clock

    def solve(self, goal: Goal, facts: Facts, lattice: Lattice | None = None) -> Step:
        if is_settled(goal):
            return steps.Cancel()
        for denied in denial(goal):
            if weights := termwise_bound(self.atoms, denied):
                return steps.Refute(weights)
        tester = Tester(self.atoms, goal, facts)
        for level in (0, 1, -1):
            tester.test({**dict.fromkeys(tester.variables, level), ONE: 1})
        tester.sample(max(2, min(12, 3000 // (tester.size + 1))), seed=0)
        return (
            self._by_zero_one(goal, facts, lattice, tester)
            or self._by_flattening(goal, facts, tester)
            or self._by_structure(goal, facts, tester)
        )

    def _by_zero_one(self, goal: Goal, facts: Facts, lattice: Lattice | None, tester: Tester) -> Step | None:
        if lattice is None or goal.sign == ">":
            return None
        if len(lattice.leaves) > 18 and (flat := self._flattened(goal, tester)) and is_settled(flat[1]):
            return None
        vector = bad_vector(lattice, goal.sign == "==", self.clock.tick)
        if vector is not None:
            high = [leaf for position, leaf in enumerate(lattice.leaves) if vector >> position & 1]
            tester.test({**{atom: 1 for leaf in high for atom, _ in leaf}, ONE: 1})
            return None
        wires = wires_of(lattice, self.atoms)
        total = combine([(weight, wires[wire]) for wire, weight in lattice.weights])
        scale = max(total, default=(ONE, 0))[1] // max(goal.form, default=(ONE, 1))[1]
        if scale <= 0 or total != times(scale, goal.form):
            return None
        proofs = [self.solve(Goal(minus(wires[high], wires[low]), ">="), facts) for high, low in lattice.orders]
        return steps.ZeroOne(scale, lattice, tuple(proofs))

    def _flattened(self, goal: Goal, tester: Tester) -> tuple[tuple[int, ...], Goal] | None:
        with self.clock.attempt(3 * tester.size + 200):
            if replaced := structure.flattenable(self.atoms, goal.form):
                (form,) = self.atoms.rewrite([goal.form], replaced=replaced)
                return tuple(replaced), Goal(form, goal.sign)
        return None

    def _by_flattening(self, goal: Goal, facts: Facts, tester: Tester) -> Step | None:
        """Flatten if that leaves much less; otherwise the small inner maxima are the better splits."""
        flat = self._flattened(goal, tester)
        if flat is None or 2 * len(self.atoms.nodes_under([flat[1].form])) > len(tester.evaluate.nodes):
            return None
        return steps.Flatten(flat[0], self.solve(flat[1], facts))

    def _by_structure(self, goal: Goal, facts: Facts, tester: Tester) -> Step:
        if proof := self._by_parts(goal, facts, tester):
            return proof
        classes = structure.symmetric_classes(self.atoms, goal, facts) if len(tester.evaluate.nodes) > 12 else []
        if not classes and len(tester.variables) > 2:
            self._probe_strays(goal, facts, tester)
        ordered = facts.union(*map(descending, classes))
        proof = self._by_cases(goal, ordered, tester)
        for variables in reversed(classes):
            proof = steps.Sort(variables, proof)
        return proof

    def _by_parts(self, goal: Goal, facts: Facts, tester: Tester) -> Step | None:
        """Bound each independent part by its value at one point, lowering the point where a part allows."""
        parts = structure.independent_parts(self.atoms, goal.form, facts)
        if sum(bool(self.atoms.nodes_in([form])) for form, _ in parts) < 2:
            return None
        base = self.point_of(facts)
        if base is None:
            return None
        bounds, proofs = [], []
        for form, known in parts:
            evaluate = Evaluator(self.atoms, [form, *[fact for fact, _ in known]])
            for _ in range(4):
                bound = Fraction(evaluate(base)[0], base[ONE])
                piece = combine([(bound.denominator, form), (-bound.numerator, unit(ONE))])
                try:
                    proofs.append(self.solve(Goal(piece, "==" if goal.sign == "==" else ">="), known))
                    bounds.append((bound.denominator, piece))
                    break
                except Refuted as refuted:
                    tester.test(base)
                    base = _merged(base, refuted.point, evaluate.variables)
                    tester.test(base)
            else:
                return None
        tester.test(base)
        scale = lcm(*[below for below, _ in bounds])
        pieces = [(scale // below, piece) for below, piece in bounds]
        rest = combine([(scale, goal.form), *[(-weight, piece) for weight, piece in pieces]])
        return steps.Add(scale, ((1, rest), *pieces), (steps.Cancel(), *proofs))

    def point_of(self, facts: Facts) -> Ray | None:
        if not facts:
            return {ONE: 1}
        try:
            self.solve(ABSURD, facts)
        except Refuted as refuted:
            return refuted.point
        return None

    def _probe_strays(self, goal: Goal, facts: Facts, tester: Tester) -> None:
        """A term unlike the others may spoil an identity in one small place. Look where it bends."""
        for node in structure.stray_terms(self.atoms, goal.form):
            for arg in self.atoms.arguments[node]:
                with self.clock.attempt(2000):
                    try:
                        self.solve(Goal(minus(arg, unit(node)), ">="), facts)
                    except Refuted as refuted:
                        tester.test(refuted.point)

    def _by_cases(self, goal: Goal, facts: Facts, tester: Tester) -> Step:
        """Take turns between splitting from the inside and from the outside, with growing budgets."""
        cases = CaseSearch(self.atoms, self.clock, tester)
        budget = 3000 + 30 * tester.size
        few_cells = goal.sign == "==" or len(tester.variables) <= 4
        turns = [(False, 8), (True, 1)] if few_cells else [(True, 3), (False, 1)]
        while True:
            for outside_in, share in turns:
                with self.clock.attempt(share * budget):
                    return cases.run(goal, facts, outside_in)
            tester.sample(budget // (tester.size + 1), seed=budget)
            budget *= 4


def _merged(base: Ray, other: Ray, variables: Sequence[int]) -> Ray:
    point = {atom: value * other[ONE] for atom, value in base.items()}
    return point | {atom: other.get(atom, 0) * base[ONE] for atom in variables}
