"""The complete procedure: split, drop dominated arguments, cancel, and repeat until what is left is linear."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tcheck.common.clock import Clock
from tcheck.common.recursion import Recursive, unwound
from tcheck.core import steps
from tcheck.core.forms import Atoms, Form, constant_of, minus, times
from tcheck.core.problem import Facts, case_facts, denial
from tcheck.core.steps import Fact, Goal, Step, Weights
from tcheck.core.terms import COMPARE
from tcheck.search.points import Evaluator, Refuted, Tester
from tcheck.search.pruning import Pruner
from tcheck.search.region import Empty, Region
from tcheck.search.relaxation import MOST_NODES, relaxed_point, termwise_bound
from tcheck.search.splitting import Splitter

REMEMBERED = 12  # closed cases looked at for one goal


class Case(NamedTuple):
    goal: Goal
    facts: Facts
    region: Region
    bent: tuple[Fact, ...] = ()  # the current shape of each fact that still holds a maximum
    involved: frozenset[int] = frozenset()  # the atoms that the splits so far compared


class Closed(NamedTuple):
    proof: Step
    needs: Facts


def is_settled(goal: Goal) -> bool:
    value = constant_of(goal.form)
    return value is not None and COMPARE[goal.sign](value, 0)


class CaseSearch:
    """Proves one goal, or raises Refuted. Closed cases are kept, so a search that was cut short resumes."""

    def __init__(self, atoms: Atoms, clock: Clock, tester: Tester) -> None:
        self.atoms, self.clock, self.tester = atoms, clock, tester
        self.splitter = Splitter(atoms)
        self.outside_in = False
        self.assumed: Facts = frozenset()
        self._closed: dict[Goal, list[Closed]] = defaultdict(list)

    def run(self, goal: Goal, facts: Facts, outside_in: bool) -> Step:
        self.outside_in, self.assumed = outside_in, facts
        return unwound(self._enter(Case(goal, frozenset(), Region(self.clock.tick)), sorted(facts, key=hash))).proof

    def _enter(self, case: Case, added: Sequence[Fact]) -> Recursive[Closed]:
        """Close the case once these facts are added to it."""
        facts = case.facts.union(added)
        try:
            region = case.region.within(added)
        except Empty as empty:
            return _refutation(empty.weights, facts)
        bent = case.bent + tuple(fact for fact in added if self.atoms.nodes_in([fact[0]]))
        return (yield from self._prune(case._replace(facts=facts, region=region, bent=bent)))

    def _prune(self, case: Case) -> Recursive[Closed]:
        pruner = Pruner(case.region)
        form, *images = self.atoms.rewrite([case.goal.form, *[form for form, _ in case.bent]], pruner)
        if not pruner.drops:
            return (yield from self._recall(case))
        changed = {(new, strict): (old, strict) for (old, strict), new in zip(case.bent, images) if new != old}
        unchanged = tuple(fact for fact, new in zip(case.bent, images) if new == fact[0])
        pruned = case._replace(goal=Goal(form, case.goal.sign), bent=unchanged)
        if changed and not is_settled(pruned.goal):
            proof, needs = yield self._enter(pruned, list(changed))
        else:
            proof, needs = yield self._recall(pruned)
        sources = tuple(changed[fact] for fact in needs if fact in changed)
        step = steps.Prune(tuple(pruner.orders), tuple(pruner.drops.items()), sources, proof)
        return Closed(step, case.facts.intersection([*needs, *sources, *pruner.used()]))

    def _recall(self, case: Case) -> Recursive[Closed]:
        if is_settled(case.goal):
            return Closed(steps.Cancel(), frozenset())
        known = self._closed[case.goal]
        for closed in known[-REMEMBERED:]:
            if closed.needs <= case.facts:
                return closed
        proof, needs = yield self._advance(case)
        known.append(Closed(steps.Lemma(case.goal, needs, proof), needs))
        return known[-1]

    def _advance(self, case: Case) -> Recursive[Closed]:
        form, sign = case.goal
        tops = self.atoms.nodes_in([form])
        if sign == "==" and (self.outside_in or not tops):
            above = yield self._recall(case._replace(goal=Goal(form, ">=")))
            below = yield self._recall(case._replace(goal=Goal(times(-1, form), ">=")))
            return Closed(steps.Both(above.proof, below.proof), above.needs | below.needs)
        try:
            if not tops:
                return (yield from self._advance_linear(case))
            convex = all(value > 0 for atom, value in form if atom in tops)
            if sign != "==" and (self.outside_in or convex):
                self._relax(case, case.region.within(denial(case.goal)))
        except Empty as empty:
            return _refutation(empty.weights, case.facts)
        if self.outside_in:
            return (yield from self._split(case, self.splitter.outermost([times(-1, form)]), try_termwise=True))
        return (yield from self._split(case, self.splitter.innermost(form, case.involved)))

    def _advance_linear(self, case: Case) -> Recursive[Closed]:
        """The goal is linear: only points that deny it matter, and one that fits the facts refutes it."""
        region = case.region.within(denial(case.goal).difference(case.region.facts))
        if case.bent:
            self._relax(case, region)
        point = region.point()
        values = Evaluator(self.atoms, [form for form, _ in case.bent])(point)
        broken = [form for (form, strict), value in zip(case.bent, values) if value < strict]
        if not broken:
            self.tester.test(point)
            if not case.bent:
                raise Refuted(point)
            broken = [form for form, _ in case.bent]
        case = case._replace(region=region)
        form = min(broken, key=len)
        if self.outside_in:
            return (yield from self._split(case, self.splitter.outermost([form])))
        return (yield from self._split(case, self.splitter.innermost(form, case.involved)))

    def _relax(self, case: Case, region: Region) -> None:
        nodes = self.atoms.nodes_under([case.goal.form, *[form for form, _ in case.bent]])
        if len(nodes) <= MOST_NODES:
            strict_in = denial(case.goal) | (self.assumed & case.facts)
            self.tester.test(relaxed_point(self.atoms, region, nodes, strict_in))

    def _split(self, case: Case, forms: tuple[Form, ...], try_termwise: bool = False) -> Recursive[Closed]:
        case = case._replace(involved=case.involved.union([atom for atom, _ in minus(forms[0], forms[1])]))
        proofs: list[Step] = []
        needs: Facts = frozenset()
        for position in range(len(forms)):
            added = case_facts(forms, position)
            closed = self._close_termwise(case.goal, forms, position, added) if try_termwise else None
            if closed is None:
                closed = yield self._enter(case, added)
            if closed.needs <= case.facts:  # the split played no part
                return closed
            proofs.append(closed.proof)
            needs |= closed.needs & case.facts
        return Closed(steps.Split(forms, tuple(proofs)), needs)

    def _close_termwise(self, goal: Goal, forms: tuple[Form, ...], position: int, added: list[Fact]) -> Closed | None:
        """Put the largest argument for its maximum and guess the rest, which spares a wide split its tableaus."""
        winner, node = forms[position], max(self.atoms.maximum(frozenset(forms)))[0]
        (form,) = self.atoms.rewrite([goal.form], replaced={node: frozenset([winner])})
        (denied,) = denial(Goal(form, goal.sign))
        if (weights := termwise_bound(self.atoms, denied)) is None:
            return None
        losers = forms[:position] + forms[position + 1 :]
        orders = [steps.Order(winner, loser, ((f, 1), ((times(-1, f[0]), True), 1))) for loser, f in zip(losers, added)]
        step = steps.Prune(tuple(orders), ((node, tuple(range(len(orders)))),), (), steps.Refute(weights))
        return Closed(step, frozenset(added))


def _refutation(weights: Weights, facts: Facts) -> Closed:
    return Closed(steps.Refute(weights), facts.intersection([fact for fact, _ in weights]))
