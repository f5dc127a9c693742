"""sympy in. Expressions are only read here: sympy never simplifies or evaluates them."""

from collections.abc import Callable
from typing import Any

import sympy

from tcheck.common.errors import InputError, printable, shortened
from tcheck.common.numbers import power
from tcheck.core import terms
from tcheck.core.terms import Relation, Term
from tcheck.reading.foreign_numbers import exact_number
from tcheck.reading.names import symbol_key
from tcheck.reading.scope import Scope, Value, as_term
from tcheck.reading.sympy_functions import Max, Min, as_sympy, relu

_FUNCTIONS = {Max: "max", sympy.Max: "max", Min: "min", sympy.Min: "min", relu: "relu", sympy.Abs: "abs"}
_SIGNS = {"zero": "==", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
_NOT_REAL = ("integer", "rational", "irrational", "algebraic", "transcendental", "noninteger", "infinite")


class SympyReader:
    """Reads expressions into a scope, so that they share their variables with any text read there."""

    def __init__(self, scope: Scope, tick: Callable[[], None]) -> None:
        self.scope, self.tick = scope, tick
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
        if not isinstance(claim, sympy.Rel) or claim.rel_op == "!=":
            raise InputError(f"{_shown(claim)} is not a claim; write Eq(left, right), or use <=, <, >= or >")
        return [Relation(self.term(claim.lhs), claim.rel_op, self.term(claim.rhs))]

    def term(self, expression: Any) -> Term:
        root = as_sympy(expression)
        done: dict[int, Value] = {}
        pending = [root]
        while pending:  # no recursion: a network's expression is deep
            self.tick()
            top = pending[-1]
            known = type(top) in _FUNCTIONS or isinstance(top, sympy.Add | sympy.Mul | sympy.Pow)
            args = top.args if known else ()
            if id(top) not in done and (waiting := [arg for arg in args if id(arg) not in done]):
                pending += reversed(waiting)
            elif id(pending.pop()) not in done:
                done[id(top)] = self._value(top, [done[id(arg)] for arg in args])
        return as_term(done[id(root)])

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
        if isinstance(part, sympy.Mul) and len(args) - len(numbers) <= 1:
            product = next((arg for arg in args if isinstance(arg, Term)), 1)
            for factor in numbers:
                product = self.scope.linear([(factor, product)])  # type: ignore[assignment]
            return product
        if isinstance(part, sympy.Pow) and len(numbers) == 2 and numbers[1].denominator == 1:
            return power(*numbers)
        if getattr(part, "is_number", False):
            raise InputError(f"{_shown(part)} is not a finite rational number; use one such as Rational(3, 2)")
        raise InputError(
            f"{_shown(part)} is not piecewise linear as tcheck reads it: sums, multiples, Max, Min, Abs, relu"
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


def _shown(part: Any) -> str:
    return shortened(printable(str(part)))
