"""Puts values in the place of variables."""

from collections.abc import Mapping

from tcheck.core.terms import Term, subterms
from tcheck.reading.scope import Scope, Value, as_term


def substituted(root: Term, values: Mapping[str, Value], scope: Scope) -> Term:
    done: dict[Term, Value] = {}
    for term in subterms([root]):
        args = [done[arg] for arg in term.args]
        if term.kind == "variable":
            done[term] = values.get(term.name, term)
        elif term.kind == "sum":
            done[term] = scope.linear([*zip(term.weights, args), (1, term.constant)])
        else:
            done[term] = scope.apply(term.kind, args[:1] if term.kind in ("abs", "relu") else args)
    return as_term(done[root])
