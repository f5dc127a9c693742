"""The only place that says "verified". Each function hands the core a statement and a candidate, and nothing else.

The search is not imported here: what it offers comes in as an argument.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from tcheck.candidates import Argument, Candidate, Combination, Induction, Obstruction
from tcheck.core import kernel, terms
from tcheck.core.certificates import Hinge, Pair, SymmetricSum
from tcheck.core.checker import check
from tcheck.core.indices import Index, Unknown, follows
from tcheck.core.induction import obligations
from tcheck.core.kernel import Misused, Theorem
from tcheck.core.language import Condition, Hypothesis, Judgement
from tcheck.core.steps import Prover
from tcheck.core.terms import Claim, Rejected, Relation, Term, require
from tcheck.records import FAILED, FALSE, NOT_PROVED, VERIFIED, Counterexample, Outcome, Point

Tick = Callable[[], None]


def rule_on_claim(claim: Claim, candidate: Candidate, tick: Tick) -> Outcome:
    try:
        if isinstance(candidate, Argument):
            check(claim, candidate.proof, tick)
            terms.check_witness(claim, candidate.witness)
            return Outcome(status=VERIFIED)
        link, left, right = terms.check_counterexample(claim, candidate.point)
    except Rejected as error:
        return rejected(error)
    failing = claim._replace(relations=claim.relations[link : link + 1])
    found = Counterexample(Point.of(candidate.point), Fraction(left), Fraction(right), None, failing)
    return Outcome(status=FAILED, failure=FALSE, counterexample=found)


def rule_on_induction(claim: Claim, candidate: Induction, tick: Tick) -> Outcome:
    try:
        needed = obligations(claim, candidate.invariant, candidate.stand_ins)
        require(len(candidate.proofs) == len(needed), "an induction needs three proofs")
        for finite, proof in zip(needed, candidate.proofs):
            check(finite, proof, tick)
    except Rejected as error:
        return rejected(error)
    return Outcome(status=VERIFIED)


def rule_on_span(target: Term, generators: Sequence[Term], candidate: Combination | Obstruction, tick: Tick) -> Outcome:
    try:
        if isinstance(candidate, Combination):
            require(len(candidate.coefficients) == len(generators), "each generator needs one coefficient")
            total = terms.linear(list(zip(candidate.coefficients, generators)))
            check(Claim((Relation(target, "==", total),)), candidate.proof, tick)
            return Outcome(status=VERIFIED)
        terms.check_obstruction(target, generators, candidate.points)
    except Rejected as error:
        return rejected(error)
    return Outcome(status=FAILED, failure=FALSE)


def rule_on_certificate(
    n: int, pairs: Sequence[Pair], points_near: Callable[[Hinge], Iterable[list[int]]], tick: Tick
) -> Outcome:
    """`points_near` offers points at which a hinge that does not cancel may show."""
    total = SymmetricSum(n, pairs, tick)
    ones = [1] * n  # costs nothing, and shows any one wrong coefficient
    points: Iterable[list[int]] = [ones]
    if total.value_at(ones) == 1:
        defect = next(total.defects(), None)
        if defect is None:
            return Outcome(status=VERIFIED)
        points = points_near(defect)
    for point in points:
        if (value := total.value_at(point)) != max(point):
            named = Point.of({f"x{position}": x for position, x in enumerate(point, 1)})
            found = Counterexample(named, Fraction(max(point)), value)
            return Outcome(status=FAILED, failure=FALSE, counterexample=found)
    return rejected(Rejected("a hinge does not cancel"))


class Stated(NamedTuple):
    """One statement of a result, with integers that are said to satisfy its conditions."""

    hypotheses: tuple[Hypothesis, ...]
    conclusion: Judgement
    example: Mapping[str, int]


def rule_on_result(
    statements: Sequence[Stated], candidates: Sequence[Theorem], prover: Prover
) -> tuple[Outcome, list[Theorem]]:
    """The theorems that say just what the statements say. Raises Rejected if the candidates do not give them."""
    require(len(candidates) == len(statements) > 0, "each claim needs one theorem")
    theorems = []
    for (hypotheses, conclusion, example), candidate in zip(statements, candidates):
        require_usual_meaning(hypotheses, conclusion, prover)
        values = {name: Index(value) for name, value in example.items()}
        at_example = [h.index.substitute(values) for h in hypotheses if isinstance(h, Condition)]
        require(all(not index.parts and index.constant >= 0 for index in at_example), "it is about no parameters")
        theorems.append(kernel.restate(candidate, hypotheses, conclusion, prover))
    return Outcome(status=VERIFIED), theorems


def require_usual_meaning(hypotheses: Sequence[Hypothesis], conclusion: Judgement, prover: Prover) -> None:
    """The kernel's b^e is 1 for e < 0, and its logarithm is never below 0. A statement must keep clear of both.

    A condition may vouch for a power only once the powers in that condition are vouched for.
    """
    conditions = [h.index for h in hypotheses if isinstance(h, Condition)]
    indices = [part for node in (*hypotheses, conclusion) for part in node.contents if isinstance(part, Index)]
    doubtful = {unknown: _domain(unknown) for index in indices for unknown in index.unknowns() if _domain(unknown)}
    while doubtful:
        known = [condition for condition in conditions if condition.unknowns().isdisjoint(doubtful)]
        innermost = {u: bound for u, bound in doubtful.items() if bound and bound.unknowns().isdisjoint(doubtful)}
        cleared = [unknown for unknown, bound in innermost.items() if follows(bound, known, prover)]
        if not cleared:
            needed = Condition(min(innermost.values(), key=repr))
            raise Misused("a power or logarithm in the statement needs {}, as a hypothesis of its own", needed)
        doubtful = {unknown: bound for unknown, bound in doubtful.items() if unknown not in cleared}


def _domain(unknown: Unknown) -> Index | None:
    """What must be >= 0 for a power or a logarithm to be the usual one."""
    if isinstance(unknown, str):
        return None
    return unknown.argument - (0 if unknown.kind == "pow" else unknown.divisor // unknown.base + 1)


def rejected(error: Rejected) -> Outcome:
    return Outcome(status=FAILED, failure=NOT_PROVED, reason=f"the proof is rejected: {error}")
