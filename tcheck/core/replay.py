"""What each step of a finite proof does. docs/trust.md says why each is sound.

An obligation is a goal and some facts: wherever the facts hold, so must the goal. A step turns an
obligation into others that imply it.
"""

from collections.abc import Callable, Iterator
from itertools import chain

from tcheck.core import steps
from tcheck.core.forms import Arguments, Atoms, Form, combine, constant_of, minus, times, unit
from tcheck.core.lattice import bad_vector, wires_of
from tcheck.core.problem import Facts, case_facts, denial, descending, is_symmetric
from tcheck.core.steps import Fact, Goal, Step, Weights
from tcheck.core.terms import COMPARE, Rejected, require

Obligation = tuple[Goal, Facts, Step]


def replay(atoms: Atoms, goal: Goal, facts: Facts, step: Step) -> list[Obligation]:
    """Check one step, and return what it leaves to be proved."""
    match step:
        case steps.Cancel():
            value = constant_of(goal.form)
            require(value is not None and COMPARE[goal.sign](value, 0), "cancel: the goal does not vanish")
            return []
        case steps.Refute(weights):
            _refute(atoms, facts | denial(goal), weights)
            return []
        case steps.Both(above, below):
            require(goal.sign == "==", "both: the goal is not an equation")
            return [(Goal(goal.form, ">="), facts, above), (Goal(times(-1, goal.form), ">="), facts, below)]
        case steps.Split(forms, cases):
            require(len(forms) == len(cases) > 0, "split: each form needs one case")
            forms = tuple(atoms.proper(form) for form in forms)
            return [(goal, facts.union(case_facts(forms, i)), case) for i, case in enumerate(cases)]
        case steps.Prune(_, _, rewritten, then):
            require(facts.issuperset(rewritten), "prune: it rewrites a fact that is not known")
            edit = _pruning(atoms, facts | denial(goal), step)
            form, *images = atoms.rewrite([goal.form, *[atoms.proper(form) for form, _ in rewritten]], edit)
            return [(Goal(form, goal.sign), facts.union(zip(images, [s for _, s in rewritten])), then)]
        case steps.Flatten(nodes, then):
            require(all(node in atoms.arguments for node in nodes), "flatten: not a maximum")
            (form,) = atoms.rewrite([goal.form], replaced={node: atoms.flattened(node) for node in nodes})
            return [(Goal(form, goal.sign), facts, then)]
        case steps.Add(scale, parts, proofs):
            require(len(parts) == len(proofs) > 0, "add: each part needs one proof")
            _require_multiple(goal, scale, combine([(_positive(w), atoms.proper(part)) for w, part in parts]))
            signs = [goal.sign] + [">=" if goal.sign == ">" else goal.sign] * (len(parts) - 1)
            return [(Goal(part, sign), facts, proof) for (_, part), sign, proof in zip(parts, signs, proofs)]
        case steps.Sort(variables, then):
            require(is_symmetric(atoms, goal, facts, variables), "sort: the variables are not symmetric")
            return [(goal, facts.union(descending(variables)), then)]
        case steps.ZeroOne():
            return list(_zero_one(atoms, goal, facts, step))
        case steps.Lemma():
            require(step.goal == goal and facts.issuperset(step.facts), "lemma: it is about another case")
            return [(goal, frozenset(step.facts), step.proof)]
    raise Rejected(f"unknown step {type(step).__name__}")


def _refute(atoms: Atoms, facts: Facts, weights: Weights, supposed: Fact | None = None) -> None:
    for fact, _ in weights:
        require(fact in facts or fact == supposed or _bounds_node(atoms, fact), "a fact is not known here")
    total = constant_of(combine([(_positive(weight), atoms.proper(form)) for (form, _), weight in weights]))
    if total is None:
        raise Rejected("the weighted facts do not add up to a constant")
    strict = any(strict for (_, strict), _ in weights)
    require(total < 0 or (total == 0 and strict), "the weighted facts do not contradict each other")


def _bounds_node(atoms: Atoms, fact: Fact) -> bool:
    """Whether the fact says that a maximum is at least one of its arguments."""
    form, strict = fact
    node = max(form, default=(0, 0))[0]
    return not strict and minus(unit(node), form) in atoms.arguments.get(node, ())


def _pruning(atoms: Atoms, facts: Facts, step: steps.Prune) -> Callable[[int, Arguments], Arguments]:
    for winner, loser, weights in step.orders:
        _refute(atoms, facts, weights, supposed=(minus(atoms.proper(loser), atoms.proper(winner)), True))
    drops = dict(step.drops)

    def edit(node: int, args: Arguments) -> Arguments:
        if node not in drops:
            return args
        kept = set(args)
        for position in drops[node]:
            require(position < len(step.orders), "prune: an order is missing")
            winner, loser, _ = step.orders[position]
            kept.discard(loser)
            require(winner in kept, "prune: an argument is dropped without a larger one that stays")
        return frozenset(kept)

    return edit


def _zero_one(atoms: Atoms, goal: Goal, facts: Facts, step: steps.ZeroOne) -> Iterator[Obligation]:
    leaves, gates, weights, orders = step.lattice
    require(goal.sign != ">" and len(orders) == len(step.proofs), "zero-one: a strict goal or a missing proof")
    require(all(sign in (1, -1) and inputs for sign, inputs in gates), "zero-one: a gate is not max or min")
    require(all(type(weight) is int for _, weight in weights), "zero-one: a weight is not an integer")
    used = [(wire, len(leaves) + position) for position, (_, inputs) in enumerate(gates) for wire in inputs]
    used += [(wire, len(leaves) + len(gates)) for wire in chain([wire for wire, _ in weights], *orders)]
    require(all(0 <= wire < known for wire, known in used), "zero-one: a wire is used before it is made")
    wires = wires_of(step.lattice._replace(leaves=tuple(atoms.proper(leaf) for leaf in leaves)), atoms)
    _require_multiple(goal, step.scale, combine([(weight, wires[wire]) for wire, weight in weights]))
    require(bad_vector(step.lattice, goal.sign == "==", atoms.tick) is None, "zero-one: a vector fails")
    for (high, low), proof in zip(orders, step.proofs):
        yield Goal(minus(wires[high], wires[low]), ">="), facts, proof


def _require_multiple(goal: Goal, scale: int, total: Form) -> None:
    require(times(_positive(scale), goal.form) == total, "the parts do not add up to the goal")


def _positive(weight: int) -> int:
    require(type(weight) is int and weight > 0, "a multiplier is not a positive integer")
    return weight
