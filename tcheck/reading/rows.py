"""Indexed names, and the terms of a claim about n rows."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from tcheck.common.errors import InputError
from tcheck.core.terms import AGGREGATES, CONDITIONS, Relation, Term, in_order, subterms
from tcheck.reading.names import name_key, plain_name
from tcheck.reading.scope import Scope, Value, as_term
from tcheck.reading.values import Conjunction, Meant, NotByRows, RowIndex, real

MEAN = "per_row"  # a quotient by n, until its relation is multiplied by n


class Indexing(NamedTuple):
    """What a look over all the texts says about their indices."""

    letters: frozenset[str] = frozenset()  # that are indices where they are subscripts
    size: str = ""  # the name of n, if ranges end in it
    first: int = 1
    open: bool = False  # whether n is not given a value


NO_INDICES = Indexing()


class Rows:
    """`count` is the value of n; None keeps it open."""

    def __init__(self, scope: Scope, indexing: Indexing, count: int | None) -> None:
        self.scope, self.indexing = scope, indexing
        self.symbolic = indexing.open and count is None
        self.running: list[RowIndex] = []
        self._entries: dict[str, Term] = {}
        self.size = scope.apply("each_sum", [1]) if self.symbolic else None
        if indexing.open:
            scope.define(indexing.size, self.size or count, None)

    def entry(self, stem: str, indices: Sequence[Meant]) -> Meant:
        if any(isinstance(index, RowIndex) for index in indices):
            if list(indices) != self.running[-1:] or any(
                key.startswith(f"{name_key(stem)}") and key[len(name_key(stem)) :].isdigit()
                for key in self.scope.definitions
            ):
                raise NotByRows
            return self._entries.setdefault(name_key(stem), Term("entry", name=stem))
        values = list(map(real, indices))
        if self.symbolic and any(isinstance(value, Term) for value in values):
            raise NotByRows
        if any(isinstance(value, Term) or value.denominator != 1 or value < 0 for value in values):
            raise InputError(f"an index of {stem} must be a whole number from 0 on; for a product, write *")
        name = plain_name("_".join([stem, *[str(value) for value in values]]))
        return self.scope.lookup(name_key(name), name)

    def span(self, low: Meant, high: Meant) -> range | None:
        """The whole numbers from low to high; None for all the rows."""
        first, last = real(low), real(high)
        if not isinstance(first, Term) and not isinstance(last, Term):
            if first.denominator != 1 or last.denominator != 1:
                raise InputError("a range needs whole numbers at its ends")
            return range(int(first), int(last) + 1)
        if not self.symbolic:
            raise InputError("a range needs whole numbers at its ends, or the n of a claim for all n")
        if first != self.indexing.first or self._in_size(as_term(last)) != (1, self.indexing.first - 1):
            raise NotByRows
        return None

    def over_all(self, kind: str, body: Value) -> Value:
        """The sum, the maximum or the minimum."""
        if isinstance(body, Term) and body.kind == MEAN:
            return Term(MEAN, (as_term(self.over_all(kind, body.args[0])),))
        if isinstance(body, Term) and _has_mean(body):
            raise NotByRows
        return self.scope.apply(f"each_{kind}", [body])

    def everywhere(self, condition: Conjunction) -> Conjunction:
        links = []
        for left, sign, right in condition.relations:
            if not has_entry(left):
                left, sign, right = right, sign.translate(str.maketrans("<>", "><")), left
            shared = not has_entry(right)
            gap = left if shared else self.scope.linear([(1, left), (-1, right)])
            for own in ("<=", ">=") if sign == "==" else (sign,):
                extreme = as_term(self.over_all("max" if "<" in own else "min", gap))
                links.append(Relation(extreme, own, right if shared else as_term(0)))
        return Conjunction(tuple(links))

    def product(self, factor: Term, other: Value) -> Value | None:
        """If the factor is linear in n."""
        if (weights := self._in_size(factor)) is None:
            return None
        return self.scope.linear(
            [(weights[0], self._times_size(as_term(other))), *[(weights[1], other)] * bool(weights[1])]
        )

    def quotient(self, value: Value, below: Term) -> Value | None:
        if (weights := self._in_size(below)) is None:
            return None
        if weights[1] or not weights[0] or _has_mean(as_term(value)):
            raise NotByRows
        return Term(MEAN, (as_term(self.scope.linear([(1 / weights[0], value)])),))

    def cleared(self, left: Term, right: Term) -> tuple[Term, Term]:
        """The sides of a relation, with no quotient by n."""
        if not self.symbolic or not (_has_mean(left) or _has_mean(right)):
            return left, right
        return as_term(self._times_size(left)), as_term(self._times_size(right))

    def _in_size(self, term: Term) -> tuple[Fraction, Fraction] | None:
        """a and b, if the term is a*n + b."""
        if term is self.size:
            return Fraction(1), Fraction(0)
        if term.kind != "sum" or not term.args or any(arg is not self.size for arg in term.args):
            return None
        return Fraction(sum(term.weights)), Fraction(term.constant)

    def _times_size(self, root: Term) -> Value:
        """n is positive, so it moves into sums and maxima until it meets a quotient by n."""
        if has_entry(root):
            raise NotByRows
        whole = {term for term in subterms([root]) if term.kind == MEAN or not _has_mean(term)}
        done: dict[Term, Value] = {}
        for term in in_order([root], whole):
            if term in whole:
                constant = term.kind == "sum" and not term.args
                done[term] = (
                    term.args[0]
                    if term.kind == MEAN
                    else self.scope.linear([(term.constant, self.size or 0)])
                    if constant
                    else self.over_all("sum", term)
                )
            elif term.kind == "sum":
                parts = [*zip(term.weights, map(done.__getitem__, term.args))]
                done[term] = self.scope.linear(parts + [(term.constant, self.size or 0)] * bool(term.constant))
            elif term.kind in CONDITIONS or term.kind == "if":
                raise NotByRows
            else:
                done[term] = self.scope.apply(term.kind, [done[arg] for arg in term.args])
        return done[root]


def has_entry(root: Term) -> bool:
    """Outside any aggregate."""
    closed = {term for term in subterms([root]) if term.kind in AGGREGATES}
    return any(term.kind == "entry" for term in in_order([root], closed))


def _has_mean(root: Term) -> bool:
    return any(term.kind == MEAN for term in subterms([root]))
