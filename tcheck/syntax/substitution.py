"""Puts terms in the place of variables."""

from collections.abc import Mapping

from tcheck.core.terms import Term, subterms


def substituted(root: Term, values: Mapping[str, Term]) -> Term:
    done: dict[Term, Term] = {}
    for term in subterms([root]):
        if term.kind == "variable":
            done[term] = values.get(term.name, term)
        else:
            done[term] = Term(term.kind, tuple(done[arg] for arg in term.args), term.weights, term.constant)
    return done[root]
