"""Writes out the sum of a term over all permutations of the variables."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import factorial

from tcheck.core.terms import Term, linear, subterms, variable
from tcheck.syntax.errors import InputError

MOST_TERMS = 100_000


def symmetrised(terms: Sequence[Term], names: Sequence[str]) -> list[Term]:
    """Each image under a permutation is written once, times the number of permutations that give it."""
    built: dict[Hashable, Term] = {name: variable(name) for name in names}

    def renamed(root: Term, renaming: dict[str, str]) -> Term:
        done: dict[Term, Term] = {}
        for term in subterms([root]):
            args = tuple(done[arg] for arg in term.args)
            weighted = frozenset(Counter(zip(term.weights, args)).items())
            key = renaming.get(term.name, term.name) or (term.kind, frozenset(args), weighted, term.constant)
            done[term] = built.get(key) or built.setdefault(key, Term(term.kind, args, term.weights, term.constant))
        return done[root]

    # A swap and a rotation generate all permutations.
    moves = [dict(zip(cycle, [*cycle[1:], *cycle[:1]])) for cycle in (names[:2], names)]
    sums, size = [], 0
    for term in terms:
        orbit = [renamed(term, {})]
        seen = set(orbit)
        for member in orbit:
            for image in [renamed(member, move) for move in moves]:
                if image not in seen:
                    seen.add(image)
                    orbit.append(image)
            if size + len(orbit) > MOST_TERMS:
                raise InputError(f"the sums over permutations have more than {MOST_TERMS:,} terms; use fewer variables")
        size += len(orbit)
        sums.append(linear([(factorial(len(names)) // len(orbit), member) for member in orbit]))
    return sums
