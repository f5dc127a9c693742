"""The grammar of the claim language, and the terms that its rules build."""

import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from lark import Lark, Transformer, UnexpectedToken
from lark.lexer import Lexer

from tcheck.core import terms
from tcheck.core.terms import Rational, Term
from tcheck.syntax.errors import MOST_VARIABLES, InputError, Misread, shortened
from tcheck.syntax.numbers import bounded, power, read_decimal
from tcheck.syntax.spelling import name_key
from tcheck.syntax.tokens import Token

# lark settles the conflicts in `operand` by shifting, so -x^+ is -(x^+).
GRAMMAR = """
start: sum (RELATION sum)*
?sum: product (SIGN product)*
?product: operand (TIMES operand)*
?atom: NUMBER -> number
     | NAME -> name
     | OPEN sum CLOSE -> group
?operand: atom
       | SIGN operand -> signed
       | operand POSITIVE -> positive_part
       | operand POWER operand -> power
       | OPEN_BAR sum CLOSE_BAR -> bars
       | FRAC atom atom -> fraction
       | FUNCTION OPEN argument+ CLOSE -> call
argument: sum END | RECALL
%declare NUMBER NAME SIGN TIMES POWER POSITIVE RELATION FUNCTION FRAC RECALL
%declare OPEN CLOSE OPEN_BAR CLOSE_BAR END
"""

Value = Term | Rational  # a part without variables is folded into its number
_FUNCTIONS = ("max", "min", "abs", "relu", "clip", "clamp")
_ARITY = {"abs": 1, "relu": 1, "clip": 3, "clamp": 3}


class Scope:
    """The names read so far and the terms built from them. Equal subterms are built once."""

    def __init__(self) -> None:
        self.arguments: dict[str, Value] = {}  # by their text
        self.variables: dict[str, Term] = {}
        self.definitions: dict[str, Value] = {}
        self._built: dict[Any, Value] = {}
        self._last = 0

    def parse(self, tokens: list[Token]) -> list[Any]:
        """The sides of a chain, with the relation tokens between them."""
        try:
            return _parser().parse(self._bound(tokens))  # type: ignore[return-value]
        except UnexpectedToken as error:
            raise _unexpected(error.token, tokens) from None
        except InputError as error:  # a limit, passed by what was just read
            raise Misread(self._last, str(error)) from None

    def _bound(self, tokens: list[Token]) -> Iterator[Token]:
        # The parser is built once and shared, so a token carries the scope that its rule needs.
        for token in tokens:
            token.scope = self
            yield token
            self._last = token.start_pos

    def define(self, name: Token, value: Value) -> None:
        key = name_key(name)
        if key in self.definitions:
            raise Misread(name.start_pos, f"{name} is already defined; give this one another name")
        if key in self.variables:
            raise Misread(name.start_pos, f"{name} is used before this definition ends; define it first")
        self.definitions[key] = value

    def lookup(self, key: str, spelling: str) -> Value:
        if key in self.definitions:
            return self.definitions[key]
        if key not in self.variables:
            if len(self.variables) == MOST_VARIABLES:
                raise InputError(f"a claim may have at most {MOST_VARIABLES:,} variables")
            self.variables[key] = terms.variable(spelling)
        return self.variables[key]

    def linear(self, parts: Sequence[tuple[Rational, Value]]) -> Value:
        constant: Rational = 0
        kept = []
        for weight, value in parts:
            if not isinstance(value, Term):
                constant += weight * value
            elif len(value.weights) == 1 and not value.constant:
                inner = value.weights[0]
                kept.append((inner if weight == 1 else bounded(weight * inner), value.args[0]))
            else:
                kept.append((weight, value))
        constant = constant and bounded(constant)
        if not kept:
            return constant
        key = (constant, *kept)
        return self._built.get(key) or self._built.setdefault(key, terms.linear(kept, constant))

    def apply(self, name: str, args: Sequence[Value]) -> Value:
        key = (name, *args)
        if key not in self._built:
            parts = [as_term(arg) for arg in args]
            if name in ("clip", "clamp"):
                term = terms.minimum([terms.maximum(parts[:2]), parts[2]])
            elif name in ("max", "min"):
                term = terms.maximum(parts) if name == "max" else terms.minimum(parts)
            else:
                term = terms.absolute(parts[0]) if name == "abs" else terms.relu(parts[0])
            varies = any(isinstance(arg, Term) for arg in args)
            self._built[key] = term if varies else terms.evaluate([term], {})[0]
        return self._built[key]


def as_term(value: Value) -> Term:
    return value if isinstance(value, Term) else terms.number(value)


class _Rules(Transformer):
    def start(self, children: list[Any]) -> list[Any]:
        return children

    def number(self, children: list[Token]) -> Rational:
        (token,) = children
        if not token.isascii():
            return Fraction(unicodedata.numeric(token)).limit_denominator(10)
        if token[0] == "0" and token[1:2].isdigit():
            reason = f"{shortened(token)} starts with a zero; write numbers without separators, as in 1000"
            raise Misread(token.start_pos, reason)
        return read_decimal(token)

    def name(self, children: list[Token]) -> Value:
        (token,) = children
        if token.lower() in _FUNCTIONS:
            raise Misread(token.start_pos, f"{token} needs its arguments in brackets, as in {token}(x)")
        return token.scope.lookup(name_key(token), str(token))

    def sum(self, children: list[Any]) -> Value:
        signs = [1] + [1 if sign == "+" else -1 for sign in children[1::2]]
        return children[1].scope.linear(list(zip(signs, children[::2])))

    def signed(self, children: list[Any]) -> Value:
        sign, value = children
        return value if sign == "+" else sign.scope.linear([(-1, value)])

    def product(self, children: list[Any]) -> Value:
        result, previous = children[0], "*"
        for operator, before, value in zip(children[1::2], children[::2], children[2::2]):
            if operator == "bar" and not isinstance(value, Term):
                raise Misread(operator.start_pos, "these bars can be paired in two ways; write abs(...)")
            if operator not in ("*", "/") and previous == "/":
                raise Misread(operator.start_pos, "a/bc has two readings; write (a/b)*c or a/(b*c)")
            if operator == "call" and isinstance(before, Term):
                raise Misread(operator.start_pos, "a defined name takes no arguments; write it alone")
            result, previous = _multiplied(result, operator, value, divide=operator == "/"), operator
        return result

    def fraction(self, children: list[Any]) -> Value:
        return _multiplied(children[1], children[0], children[2], divide=True)

    def positive_part(self, children: list[Any]) -> Value:
        return children[1].scope.apply("relu", children[:1])

    def power(self, children: list[Any]) -> Rational:
        base, sign, exponent = children
        if isinstance(base, Term) or isinstance(exponent, Term) or exponent.denominator != 1:
            reason = "this power is not piecewise linear; only a number may be raised, to a whole exponent"
            raise Misread(sign.start_pos, reason)
        return power(base, exponent)

    def group(self, children: list[Any]) -> Value:
        return children[1]

    def bars(self, children: list[Any]) -> Value:
        return children[0].scope.apply("abs", children[1:2])

    def call(self, children: list[Any]) -> Value:
        token, args = children[0], [arg for argument in children[2:-1] for arg in argument]
        spelt = token.lower().rstrip("0123456789")
        name = spelt.removesuffix("imum")
        wanted = token[len(spelt) :] or str(_ARITY.get(name, len(args)))
        if str(len(args)) != wanted:
            reason = f"{token} takes {wanted} argument{'s' * (wanted != '1')}, and has {len(args)} here"
            raise Misread(token.start_pos, reason)
        return token.scope.apply(name, args)

    def argument(self, children: list[Any]) -> list[Value]:
        *value, token = children
        token.scope.arguments.update(zip(token.arguments, value))
        return value or [token.scope.arguments[text] for text in token.arguments]


def _multiplied(left: Value, operator: Token, right: Value, divide: bool) -> Value:
    if isinstance(right, Term):
        if divide or isinstance(left, Term):
            what = "a quotient by a variable" if divide else "a product of variables"
            raise Misread(operator.start_pos, f"{what} is not piecewise linear; one side must be a number")
        return operator.scope.linear([(left, right)])
    if divide and right == 0:
        raise Misread(operator.start_pos, "this divides by zero; change the denominator")
    return operator.scope.linear([(Fraction(1, right) if divide else right, left)])


def _unexpected(token: Token, tokens: list[Token]) -> Misread:
    if token.type == "$END":
        return Misread(tokens[-1].end_pos, "the statement stops here; add the number, name or bracket it lacks")
    reason = {
        "COMMA": "a comma only separates a function's arguments, as in max(x, y, z); write no lists, decimals with "
        "a point, and one statement a line",
        "END": "an argument is missing or unfinished here; a function needs at least one",
        "RELATION": "a relation needs an expression on each side, and cannot stand inside brackets",
        "DEFINE": "write a definition as NAME := expression, on a line of its own",
        "STOP": "write one statement a line, with no punctuation inside it",
    }.get(token.type, "a number, a name or a bracket should come here")
    return Misread(token.start_pos, reason)


class _GivenTokens(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[Token]:  # type: ignore[override]
        return tokens


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer=_GivenTokens, transformer=_Rules(), maybe_placeholders=False)
