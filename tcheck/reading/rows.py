"""Indexed names, and the terms of a claim about n rows."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import count

from tcheck.common.errors import InputError
from tcheck.core.terms import AGGREGATES, CONDITIONS, Relation, Term, evaluate, in_order, number, replaced, subterms
from tcheck.reading.indexing import Indexing, Place
from tcheck.reading.names import name_key, plain_name
from tcheck.reading.scope import Scope, Value, as_term
from tcheck.reading.subscripts import number_in
from tcheck.reading.values import Conjunction, Meant, NotByRows, RowIndex, real

MEAN = "per_row"  # a quotient by n, until its relation is multiplied by n


class Rows:
    """`size` is the value of n; None keeps it open."""

    def __init__(self, scope: Scope, indexing: Indexing, size: int | None) -> None:
        self.scope, self.indexing = scope, indexing
        self.symbolic = indexing.open and size is None
        self.running: list[RowIndex] = []
        self.means: dict[Term, Term] = {}  # a variable for each quotient by n, by its numerator
        self.covered: dict[Place, Value] = {}  # the last index that an assumption with no range reached
        self._reached: dict[Place, Value] = {}
        self._entries: dict[str, Term] = {}
        self.count = as_term(scope.apply("each_sum", [1])) if self.symbolic else None  # of the rows
        self.size = self.count and scope.linear([(1, self.count), (-indexing.spare_rows, 1)])
        if indexing.open:
            scope.define(indexing.size, self.size or size, None)

    def entry(self, stem: str, indices: Sequence[Meant], bound: Mapping[str, Meant] = {}) -> Meant:
        """`bound` holds the parameters, of which x2 may be one."""
        if any(isinstance(index, RowIndex) for index in indices):
            if list(indices) != self.running[-1:]:
                raise NotByRows
            return self._of_a_row(stem, bound)
        values = list(map(real, indices))
        if self.symbolic and any(isinstance(value, Term) for value in values):
            if len(values) > 1 or not self._is_last(as_term(values[0])):
                raise NotByRows
            return self.scope.apply("each_last", [self._of_a_row(stem, bound)])
        if any(isinstance(value, Term) or value.denominator != 1 or value < 0 for value in values):
            raise InputError(f"an index of {stem} must be a whole number from 0 on; for a product, write *")
        for position, value in enumerate(values):
            place = name_key(stem), position
            self._reached[place] = max(self._reached.get(place, 0), value)  # type: ignore[type-var]
        bare = stem.rstrip("'")
        name = plain_name("_".join([bare, *map(str, values)])) + stem[len(bare) :]
        return bound[name_key(name)] if name_key(name) in bound else self.scope.lookup(name_key(name), name)

    def refuse_uncovered(self) -> None:
        """As x[2*i] is, by an assumption that was taken to end at x[n]."""
        for (stem, position), last in self.covered.items():
            if not isinstance(last, Term) and self._reached.get((stem, position), 0) > last:  # type: ignore[operator]
                raise InputError(f"the text does not settle how many entries {stem} has; give its assumption a range")

    def _of_a_row(self, stem: str, bound: Mapping[str, Meant]) -> Term:
        if any((number_in(key) or ("",))[0] == name_key(stem) for key in (*self.scope.definitions, *bound)):
            raise NotByRows
        return self._entries.setdefault(name_key(stem), Term("entry", name=stem))

    def _is_last(self, index: Term) -> bool:
        return self._in_count(index) == (1, self.indexing.first - 1)

    def span(self, low: Meant, high: Meant) -> range | str:
        """The whole numbers from low to high. For the rows, which of them is left out: "first", "last" or ""."""
        first, last = real(low), real(high)
        if not isinstance(first, Term) and not isinstance(last, Term):
            if first.denominator != 1 or last.denominator != 1:
                raise InputError("a range needs whole numbers at its ends")
            return range(int(first), int(last) + 1)
        if not self.symbolic:
            raise InputError("a range needs whole numbers at its ends, or the n of a claim for all n")
        start = self.indexing.first
        spans = {(start, (1, start - 1)): "", (start + 1, (1, start - 1)): "first", (start, (1, start - 2)): "last"}
        if (without := spans.get((first, self._in_count(as_term(last))))) is None:  # type: ignore[arg-type]
            raise NotByRows
        return without

    def at_end(self, end: str, body: Value) -> Value:
        """In the first or the last row."""
        terms = subterms([as_term(body)])
        entries = {term: as_term(self.scope.apply(f"each_{end}", [term])) for term in terms if term.kind == "entry"}
        return replaced([as_term(body)], {term: term for term in terms if not has_entry(term)} | entries)[0]

    def over_all(self, kind: str, body: Value) -> Value:
        """The sum, the maximum or the minimum."""
        if isinstance(body, Term) and body.kind == MEAN:
            return Term(MEAN, (as_term(self.over_all(kind, body.args[0])),))
        if isinstance(body, Term) and _has_mean(body):
            kept = {term: term for term in subterms([body]) if not _has_mean(term)}
            means = {term: self._named_mean(term.args[0]) for term in subterms([body]) if term.kind == MEAN}
            (body,) = replaced([body], kept | means)
        return self.scope.apply(f"each_{kind}", [body])

    def _named_mean(self, total: Term) -> Term:
        """A quotient by n inside a summand becomes a variable, and an equation says what it is."""
        if has_entry(total):
            raise NotByRows
        if total not in self.means:
            taken = {*self.indexing.names, *self.scope.variables, *self.scope.definitions}
            name = next(name for name in map("mean{}".format, count(1)) if name not in taken)
            self.means[total] = self.scope.lookup(name, name)
        return self.means[total]

    def ties(self) -> list[Relation]:
        return [Relation(as_term(self.over_all("sum", mean)), "==", total) for total, mean in self.means.items()]

    def everywhere(self, condition: Conjunction) -> Conjunction:
        links = []
        for left, sign, right in condition.relations:
            if not has_entry(left):
                left, sign, right = right, sign.translate(str.maketrans("<>", "><")), left
            shared = not has_entry(right)
            gap = left if shared else self.scope.linear([(1, left), (-1, right)])
            for own in ("<=", ">=") if sign == "==" else (sign,):
                extreme = as_term(self.over_all("max" if "<" in own else "min", gap))
                low, high = self.cleared(extreme, right if shared else as_term(0))
                links.append(Relation(low, own, high))
        return Conjunction(tuple(links))

    def product(self, factor: Term, other: Value) -> Value | None:
        """If the factor is linear in n."""
        if (weights := self._in_count(factor)) is None:
            return None
        return self.scope.linear(
            [(weights[0], self._times_count(as_term(other))), *[(weights[1], other)] * bool(weights[1])]
        )

    def quotient(self, value: Value, below: Term) -> Value | None:
        if (weights := self._in_count(below)) is None:
            return None
        if weights[1] or not weights[0] or _has_mean(as_term(value)):
            raise NotByRows
        return Term(MEAN, (as_term(self.scope.linear([(1 / weights[0], value)])),))

    def cleared(self, left: Term, right: Term) -> tuple[Term, Term]:
        """The sides of a relation, with no quotient by n. One about a single row waits for `everywhere`."""
        if not self.symbolic or not (_has_mean(left) or _has_mean(right)) or has_entry(left) or has_entry(right):
            return left, right
        return as_term(self._times_count(left)), as_term(self._times_count(right))

    def _in_count(self, root: Term) -> tuple[Fraction, Fraction] | None:
        """a and b, if the term is a times the number of rows, plus b."""
        if self.count is None or root.kind not in ("sum", "each_sum"):
            return None
        terms = in_order([root], [self.count])
        if self.count not in terms or any(term.kind != "sum" and term is not self.count for term in terms):
            return None
        at_zero, at_one = (evaluate(replaced([root], {self.count: number(n)}), {})[0] for n in (0, 1))
        return Fraction(at_one - at_zero), Fraction(at_zero)

    def _times_count(self, root: Term) -> Value:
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
                    else self.scope.linear([(term.constant, self.count or 0)])
                    if constant
                    else self.over_all("sum", term)
                )
            elif term.kind == "sum":
                parts = [*zip(term.weights, map(done.__getitem__, term.args))]
                done[term] = self.scope.linear(parts + [(term.constant, self.count or 0)] * bool(term.constant))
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
