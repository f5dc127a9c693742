"""Conditions and conditionals, whichever notation they came in."""

from collections.abc import Sequence
from itertools import combinations

from tcheck.common.errors import InputError
from tcheck.core.terms import CONDITIONS, Relation, Term, in_order, subterms
from tcheck.reading.scope import Scope, Value, as_term
from tcheck.reading.values import Conjunction, Meant, real
from tcheck.reading.written import Duty

_TRUTH_WORDS = {"true": 1, "TRUE": 1, "false": 0, "FALSE": 0}
_NO_CONDITION = {
    "and": "`and` joins relations; between numbers, & is a bit operation, and a minimum is min(a, b)",
    "or": "`or` joins relations; between numbers, | is a bit operation, and a maximum is max(a, b)",
    "not": "`not` stands before a relation, in brackets after ! or ~; on a number, ~ is a bit operation",
    "implies": "an implication joins two relations; for 'at least', write >=",
}


def stated(condition: Value) -> Conjunction:
    if isinstance(condition, Term):
        return Conjunction((Relation.stating(condition),))
    return Conjunction((Relation(as_term(0), "<" if condition else ">", as_term(1)),))


def folded(term: Term) -> Value:
    return term.constant if term.kind == "sum" and not term.args else term


def _truth(meant: Meant) -> Meant:
    word = meant.name if isinstance(meant, Term) and meant.kind == "variable" else ""
    return stated(_TRUTH_WORDS[word]) if word in _TRUTH_WORDS else meant


def with_truth_words(values: Sequence[Meant]) -> list[Meant]:
    """`true` and `false` are plain names, unless they stand beside conditions or only beside each other."""
    truths = list(map(_truth, values))
    return truths if all(isinstance(truth, Conjunction) for truth in truths) else list(values)


def condition_of(meant: Meant, scope: Scope, user: str = "") -> Value:
    meant = _truth(meant)
    if not isinstance(meant, Conjunction):
        raise InputError(_NO_CONDITION.get(user, "a condition is wanted here, such as x > 0, and this is none"))
    links = [
        link.left if link.is_condition else scope.apply(link.sign, [folded(link.left), folded(link.right)])
        for link in meant.relations
    ]
    return scope.apply("and", links)


def number_of(meant: Meant, scope: Scope) -> Value:
    """A condition counts as 1 or 0."""
    return condition_of(meant, scope) if isinstance(meant, Conjunction) else real(meant)


def connected(word: str, parts: Sequence[Meant], scope: Scope) -> Conjunction:
    if word == "if":
        return connected("implies", parts[::-1], scope)
    if word == "and" and not parts:
        return stated(1)
    if word == "and" and all(isinstance(part, Conjunction) for part in parts):
        return Conjunction(tuple([link for part in parts for link in part.relations]))  # type: ignore[union-attr]
    conditions = [condition_of(part, scope, word) for part in parts]
    if word in ("and", "or", "not"):
        return stated(scope.apply(word, conditions))
    if len(parts) != 2:
        raise InputError(f"a row of `{word}` has more than one reading; add brackets")
    if word == "implies":
        return stated(scope.apply(word, conditions))
    same = scope.apply("==", conditions)
    return stated(same if word == "iff" else scope.apply("not", [same]))


def chosen(cases: Sequence[tuple[Meant, Meant]], otherwise: Meant | None, scope: Scope) -> Meant:
    """The value of the first case whose condition holds. Without `otherwise`, some condition must."""
    conditions = [condition_of(condition, scope) for condition, _ in cases]
    if otherwise is None and len(cases) == 1 and isinstance(cases[0][1], Conjunction):
        return connected("implies", cases[0], scope)
    if otherwise is None:
        owe(scope.apply("or", conditions), "a conditional has a missing case: add one, or a default", scope)
        conditions, otherwise = conditions[:-1], cases[-1][1]
    values = with_truth_words([*[value for _, value in cases], otherwise])
    logical = {isinstance(value, Conjunction) for value in values}
    total = number_of(values[-1], scope)
    for condition, value in reversed(list(zip(conditions, values))):
        total = scope.apply("if", [condition, number_of(value, scope), total])
    return stated(scope.apply("==", [total, 1])) if logical == {True} else total


def require_agreement(cases: Sequence[tuple[Meant, Meant]], scope: Scope) -> None:
    """Mathematics gives no case precedence over another."""
    for (one, first), (other, second) in combinations(cases, 2):
        both = scope.apply("and", [condition_of(one, scope), condition_of(other, scope)])
        same = scope.apply("==", [number_of(first, scope), number_of(second, scope)])
        owe(
            scope.apply("implies", [both, same]),
            "two cases overlap and disagree: make their conditions exclusive",
            scope,
        )


def owe(condition: Value, complaint: str, scope: Scope) -> None:
    if condition != 1:
        scope.duties.append(Duty(stated(condition).relations[0], complaint))


def stepwise_product(steps: Term, other: Value, scope: Scope) -> Value | None:
    """The product, if the first factor takes only a few values, as a mask or a sign does."""
    conditions = {term for term in subterms([steps]) if term.kind in CONDITIONS}
    done: dict[Term, Value] = {}
    for term in in_order([steps], conditions):
        if term in conditions:
            done[term] = scope.apply("if", [term, other, 0])
        elif term.kind == "sum":
            done[term] = scope.linear([*zip(term.weights, map(done.__getitem__, term.args)), (term.constant, other)])
        elif term.kind == "if":
            done[term] = scope.apply("if", [term.args[0], done[term.args[1]], done[term.args[2]]])
        elif term.kind in ("max", "min", "abs", "relu"):
            done[term] = done[term.args[0]]
            for arg in term.args[1:]:
                done[term] = scope.apply("if", [scope.apply("==", [term, folded(arg)]), done[arg], done[term]])
        else:
            return None
    return done[steps]
