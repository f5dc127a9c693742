"""sympy in. Expressions are only read here: sympy never simplifies or evaluates them."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy

from tcheck.core import terms
from tcheck.core.terms import Rational, Relation, Term
from tcheck.syntax.errors import InputError, printable, shortened
from tcheck.syntax.expressions import Max, Min, as_sympy, relu
from tcheck.syntax.grammar import Scope, Value, as_term
from tcheck.syntax.numbers import bounded, power, read_number
from tcheck.syntax.spelling import name_key, plain_name

_FUNCTIONS = {Max: "max", sympy.Max: "max", Min: "min", sympy.Min: "min", relu: "relu", sympy.Abs: "abs"}
_SIGNS = {"zero": "==", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}
_NOT_REAL = ("integer", "rational", "irrational", "algebraic", "transcendental", "noninteger", "infinite")


class SympyReader:
    """Reads expressions into a scope, so that they share their variables with any text read there."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.signs: list[Relation] = []  # what the symbols say of themselves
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
            return self.scope.apply(_FUNCTIONS[type(part)], args)
        if isinstance(part, sympy.Add):
            return self.scope.linear([(1, arg) for arg in args])
        if isinstance(part, sympy.Symbol):
            return self._variable(part)
        if isinstance(part, sympy.Rational | sympy.Float):
            return number_of(part)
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
        key, shown = name_key(plain_name(symbol.name) or "_"), printable(symbol.name)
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


def number_of(value: Any) -> Rational:
    """A sympy Rational; or a Float, as the shortest decimal that gives it."""
    if value.is_Rational:
        return bounded(Fraction(value.p, value.q))
    double = float(value)
    return read_number(repr(double) if sympy.Float(double) == value else str(value))


def exact_number(value: Any) -> Rational:
    """A number of Python, NumPy or sympy, or one in text such as "3/2"."""
    if isinstance(value, int | Fraction | str | Decimal):
        return read_number(value)
    number = as_sympy(value)
    if not (number.is_Rational or number.is_Float):
        raise InputError(f"{_shown(value)} is not a finite rational number")
    return number_of(number)


def _shown(part: Any) -> str:
    return shortened(printable(str(part)))
