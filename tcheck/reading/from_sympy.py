"""sympy in. Expressions are only read here: sympy never simplifies or evaluates them."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

import sympy
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.logic.boolalg import BooleanFunction

from tcheck.common.errors import MOST_TERMS, InputError, printable, shortened
from tcheck.common.numbers import power
from tcheck.core import terms
from tcheck.core.terms import Relation, Term
from tcheck.reading.foreign_numbers import exact_number
from tcheck.reading.gathering import gather, piecewise, product
from tcheck.reading.indexing import ANY_STEM, Extent, Indexing, hull
from tcheck.reading.logic import chosen, connected, number_of, stated
from tcheck.reading.names import name_key, symbol_key
from tcheck.reading.rows import Rows
from tcheck.reading.scope import Value, as_term
from tcheck.reading.subscripts import number_in
from tcheck.reading.sympy_functions import Max, Min, as_sympy, relu
from tcheck.reading.values import Conjunction, Each, Listed, Meant, RowIndex, real

_FUNCTIONS = {Max: "max", sympy.Max: "max", Min: "min", sympy.Min: "min", relu: "relu", sympy.Abs: "abs"}
_SIGNS = {"zero": "==", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
_CONNECTIVES = {sympy.And: "and", sympy.Or: "or", sympy.Not: "not", sympy.Implies: "implies"}
_CONNECTIVES |= {sympy.Equivalent: "iff", sympy.Xor: "xor"}
_OPENED = (
    sympy.Add,
    sympy.Mul,
    sympy.Pow,
    sympy.Rel,
    sympy.Piecewise,
    ExprCondPair,
    sympy.ITE,
    sympy.sign,
    sympy.Heaviside,
    *_CONNECTIVES,
)
_NOT_REAL = ("integer", "rational", "irrational", "algebraic", "transcendental", "noninteger", "infinite")


class SympyReader:
    """Reads expressions into a scope, so that they share their variables with any text read there."""

    def __init__(self, rows: Rows, tick: Callable[[], None]) -> None:
        self.scope, self.rows, self.tick = rows.scope, rows, tick
        self._indices: dict[str, Meant] = {}
        self.signs: list[Relation] = []  # what the symbols say of themselves
        self.by_name = False  # whether a symbol is only its name, and says nothing of itself
        self._symbols: dict[str, Any] = {}

    def relations(self, claim: Any) -> list[Relation]:
        if isinstance(claim, list | tuple | sympy.And):
            parts = claim.args if isinstance(claim, sympy.And) else claim
            return [relation for part in parts for relation in self.relations(part)]
        if isinstance(claim, bool | sympy.logic.boolalg.BooleanAtom):
            raise InputError(
                f"this is just {bool(claim)}: Python's == or sympy decided the relation before tcheck saw it. "
                "Write claims and assumptions as tcheck.Eq(left, right), sympy.Le(left, right, evaluate=False), or text"
            )
        if not isinstance(claim, sympy.Rel | BooleanFunction):
            raise InputError(f"{_shown(claim)} is not a claim; write Eq(left, right), or use <=, <, >= or >")
        return list(connected("and", [self._meant(claim)], self.scope).relations)

    def assumed(self, assumption: Any) -> list[Relation]:
        """With a free index, it is for all the entries."""
        indexing = self.rows.indexing
        free = sorted({symbol.name for symbol in getattr(assumption, "free_symbols", ())} & indexing.letters)
        if not indexing.open:
            return self.relations(self._for_the_entries_so_far(assumption))
        if len(free) != 1:
            return self.relations(assumption)
        last = self.scope.linear(
            [(1, self.scope.definitions[indexing.size]), (indexing.spare_rows + indexing.first - 1, 1)]
        )
        items = self._for_each(free[0], self.rows.span(indexing.first, last), lambda: self._meant(assumption))
        return list(connected("and", [gather("and", items, self.rows)], self.scope).relations)

    def _for_the_entries_so_far(self, assumption: Any) -> Any:
        entries = [part for part in getattr(assumption, "free_symbols", ()) if isinstance(part, sympy.Indexed)]
        free = {part.indices for part in entries if part.free_symbols - {part, part.base.label}}
        if len(free) != 1 or [isinstance(index, sympy.Symbol | sympy.Idx) for index in min(free)] != [True]:
            return assumption
        stems = {name_key(part.base.name) for part in entries}
        numbers = {number for stem, number in filter(None, map(number_in, self.scope.variables)) if stem in stems}
        return [assumption.xreplace({min(free)[0]: sympy.Integer(number)}) for number in sorted(numbers)] or assumption

    def term(self, expression: Any) -> Term:
        return as_term(real(self._meant(as_sympy(expression))))

    def _meant(self, root: Any) -> Meant:
        done: dict[int, Meant] = {}
        pending = [root]
        while pending:  # no recursion: a network's expression is deep
            self.tick()
            top = pending[-1]
            args = top.args if type(top) in _FUNCTIONS or isinstance(top, _OPENED) else ()
            if id(top) not in done and (waiting := [arg for arg in args if id(arg) not in done]):
                pending += reversed(waiting)
            elif id(pending.pop()) not in done:
                done[id(top)] = self._logical(top, [done[id(arg)] for arg in args])
        return done[id(root)]

    def _logical(self, part: Any, args: list[Any]) -> Meant:
        scope = self.scope
        if isinstance(part, sympy.Xor | sympy.Equivalent) and len(args) > 2:
            if isinstance(part, sympy.Xor):
                return reduce(lambda left, right: connected("xor", [left, right], scope), args)
            return connected("and", [connected("iff", pair, scope) for pair in pairwise(args)], scope)
        if type(part) in _CONNECTIVES:
            return connected(_CONNECTIVES[type(part)], args, scope)
        if isinstance(part, sympy.logic.boolalg.BooleanAtom):
            return stated(int(bool(part)))
        if isinstance(part, sympy.Rel):
            left, right = self.rows.cleared(*[as_term(number_of(arg, scope)) for arg in args])
            relation = Conjunction((Relation(left, part.rel_op.replace("!", "="), right),))
            return connected("not", [relation], scope) if part.rel_op == "!=" else relation
        if isinstance(part, ExprCondPair):
            return Listed(tuple(args))
        if isinstance(part, sympy.Piecewise):
            return piecewise(args, False, self.rows)
        if isinstance(part, sympy.ITE):
            return chosen([(args[0], args[1])], args[2], scope)
        if isinstance(part, sympy.sign | sympy.Heaviside):
            below, at_zero = (-1, 0) if isinstance(part, sympy.sign) else (0, args[1])
            cases = [(stated(scope.apply(sign, [args[0], 0])), value) for sign, value in ((">", 1), ("<", below))]
            return chosen(cases, at_zero, scope)
        if isinstance(part, sympy.Indexed):
            if any(getattr(part, f"is_{kind}") for kind in (*_SIGNS, *_NOT_REAL, "nonzero")):
                raise InputError(
                    f"{_shown(part.base)} declares more than that it is real; assume that of {_shown(part)}"
                )
            return self.rows.entry(part.base.name, list(map(self._meant, part.indices)))
        if isinstance(part, sympy.Sum):
            return self._sum(part.function, part.limits)
        if isinstance(part, sympy.Symbol | sympy.Idx) and part.name in self._indices:
            return self._indices[part.name]
        if isinstance(part, sympy.Symbol) and part.name == self.rows.indexing.size:
            return scope.definitions[name_key(part.name)]
        if isinstance(part, sympy.Pow) and args[1] == -1 and (mean := self.rows.quotient(1, as_term(args[0]))):
            return mean
        return self._value(part, [number_of(arg, scope) for arg in args])

    def _sum(self, body: Any, limits: Sequence[Any]) -> Meant:
        if not limits:
            return self._meant(body)
        index, low, high = limits[-1]
        span = self.rows.span(self._meant(low), self._meant(high))
        if isinstance(span, range) and (span.stop < span.start or len(span[: MOST_TERMS + 1]) > MOST_TERMS):
            raise InputError(f"a Sum must run upwards, over at most {MOST_TERMS:,} values")
        return gather("sum", self._for_each(index.name, span, lambda: self._sum(body, limits[:-1])), self.rows)

    def _for_each(self, index: str, span: range | str, read: Callable[[], Meant]) -> list[Meant]:
        outer, items = self._indices, list[Meant]()
        self.rows.running.append(row := RowIndex())
        for value in [row] if isinstance(span, str) else span:
            self._indices = outer | {index: value}
            items.append(Each(read(), span) if isinstance(span, str) else read())
        self._indices = outer
        self.rows.running.pop()
        return items

    def _value(self, part: Any, args: list[Value]) -> Value:
        if type(part) in _FUNCTIONS:
            if len(args) == 1 and _FUNCTIONS[type(part)] in ("max", "min"):
                return args[0]
            return self.scope.apply(_FUNCTIONS[type(part)], args)
        if isinstance(part, sympy.Add):
            return self.scope.linear([(1, arg) for arg in args])
        if isinstance(part, sympy.Symbol):
            return self._variable(part)
        if isinstance(part, sympy.Rational | sympy.Float):
            return exact_number(part)
        numbers = [arg for arg in args if not isinstance(arg, Term)]
        if isinstance(part, sympy.Mul):
            try:
                return reduce(lambda left, right: product(left, right, self.rows), args)
            except InputError as error:
                raise InputError(f"{_shown(part)}: {error}") from None
        if isinstance(part, sympy.Pow) and len(numbers) == 2 and numbers[1].denominator == 1:
            return power(*numbers)
        if getattr(part, "is_number", False):
            raise InputError(f"{_shown(part)} is not a finite rational number; use one such as Rational(3, 2)")
        raise InputError(
            f"{_shown(part)} is not piecewise linear as tcheck reads it: sums, Max, Min, Abs, relu, Piecewise"
        )

    def _variable(self, symbol: Any) -> Value:
        key, shown = symbol_key(symbol.name), printable(symbol.name)
        if self.by_name:
            return self.scope.lookup(key, symbol.name)
        if key in self._symbols and self._symbols[key] != symbol:
            raise InputError(f"two different symbols are both named {shown}; make it once, or rename one")
        term = self.scope.lookup(key, symbol.name)
        if key not in self._symbols:
            self._symbols[key] = symbol
            kind = next((kind for kind in _NOT_REAL if getattr(symbol, f"is_{kind}")), None)
            if (kind and not symbol.is_zero) or symbol.is_real is False:
                raise InputError(f"{shown} is declared {kind or 'not real'}; variables range over all the reals")
            declared = [
                kind for kind in _SIGNS if getattr(symbol, f"is_{kind}") or getattr(symbol, f"is_extended_{kind}", 0)
            ]
            if declared:
                self.signs.append(Relation(as_term(term), _SIGNS[declared[0]], terms.number(0)))
            elif symbol.is_zero is False:
                self.signs.append(Relation(terms.absolute(as_term(term)), ">", terms.number(0)))
        return term


def open_sums(given: Sequence[Any]) -> Indexing | None:
    """The indexing of a claim for all n, if some Sum ends in a symbol."""
    pending, seen, limits = list(given), set(), list[Any]()
    while pending:
        if id(part := pending.pop()) not in seen:
            seen.add(id(part))
            pending += part if isinstance(part, list | tuple) else part.args if isinstance(part, sympy.Basic) else ()
            limits += part.limits if isinstance(part, sympy.Sum) else ()
    letters = {index.name for index, _, _ in limits}
    sizes = {symbol for _, _, high in limits for symbol in high.free_symbols if symbol.name not in letters}
    if not sizes:
        return None
    size = min(sizes, key=str)
    plain = [(low, more) for _, low, high in limits if low.is_Integer and (more := high - size).is_Integer]
    extents = [Extent(int(low), frozenset([(size.name, int(more))])) for low, more in plain or [(1, 0)]]
    return Indexing(frozenset(letters), size.name, True, {ANY_STEM: hull(extents).filled()})


def _shown(part: Any) -> str:
    return shortened(printable(str(part)))
