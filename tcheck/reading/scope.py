"""The names read so far, and the terms built from them. Equal subterms are built once."""

from collections.abc import Sequence
from typing import Any

from tcheck.common.errors import MOST_TERMS, MOST_VARIABLES, InputError
from tcheck.common.numbers import bounded
from tcheck.core import terms
from tcheck.core.terms import Rational, Term
from tcheck.reading.names import name_key
from tcheck.reading.trees import TOO_MANY_TERMS
from tcheck.reading.written import Duty

Value = Term | Rational  # a part without variables is folded into its number


def as_term(value: Value) -> Term:
    return value if isinstance(value, Term) else terms.number(value)


class Scope:
    def __init__(self) -> None:
        self.variables: dict[str, Term] = {}
        self.definitions: dict[str, Any] = {}
        self.functions: dict[str, Any] = {}  # the user's own, and networks
        self.duties: list[Duty] = []
        self.notes: dict[str, None] = {}
        self.named: dict[str, Term] = {}  # the definitions, by their names as typed
        self.has_lists = False
        self._is_lent = False  # whether a claim holds `named`
        self._built: dict[Any, Value] = {}

    def define(self, name: str, meant: Any, value: Value | None, again: bool = False) -> None:
        """`value` is what the name is shown for, if anything."""
        key = name_key(name)
        if key in self.definitions and not again:
            raise InputError(f"{name} is already defined; give this one another name")
        if key in self.variables and not again:
            raise InputError(f"{name} is used before this definition ends; define it first")
        self.definitions[key] = meant
        self.has_lists |= isinstance(meant, tuple)
        if again:
            self.named, self._is_lent = self.named.copy() if self._is_lent else self.named, False
            self.named.pop(name, None)
        if value is not None and key not in self.variables:  # in a reading, an input keeps its name
            self.named[name] = as_term(value)

    def lend_names(self) -> dict[str, Term]:
        """Later definitions are added to it, but no name in it changes."""
        self._is_lent = True
        return self.named

    def lookup(self, key: str, spelling: str) -> Any:
        if key in self.definitions:
            return self.definitions[key]
        if key not in self.variables:
            if len(self.variables) == MOST_VARIABLES:
                raise InputError(f"a claim may have at most {MOST_VARIABLES:,} variables")
            self.variables[key] = terms.variable(spelling)
        return self.variables[key]

    def linear(self, parts: Sequence[tuple[Rational, Value]]) -> Value:
        constant: Rational = 0
        weights, args = [], []
        for weight, value in parts:
            if not isinstance(value, Term):
                constant = bounded(constant + weight * value)
            elif len(value.weights) == 1 and not value.constant:
                weights.append(value.weights[0] if weight == 1 else bounded(weight * value.weights[0]))
                args.append(value.args[0])
            else:
                weights.append(weight)
                args.append(value)
        if not args:
            return constant
        if weights == [1] and not constant:
            return args[0]
        key = tuple(args), tuple(weights), constant
        return self._built.get(key) or self._kept(key, Term("sum", *key))

    def apply(self, kind: str, args: Sequence[Value]) -> Value:
        """A term of any kind but a sum. A condition that is a number is 1 or 0."""
        if kind == "if" and (not isinstance(args[0], Term) or args[1] is args[2]):
            return args[1] if args[0] else args[2]
        if kind == "implies" and not all(isinstance(arg, Term) for arg in args):
            return self.apply("or", [self.apply("not", args[:1]), args[1]])
        if kind in ("and", "or"):
            deciding, open_ = int(kind == "or"), [arg for arg in args if isinstance(arg, Term)]
            if deciding in args or len(open_) < 2:
                return deciding if deciding in args else open_[0] if open_ else 1 - deciding
            args = open_
        key = (kind, *args)
        if key not in self._built:
            parts = [as_term(arg) for arg in args]
            if kind in ("abs", "relu"):
                term = terms.absolute(parts[0]) if kind == "abs" else terms.relu(parts[0])
            else:
                term = Term(kind, tuple(parts))
            varies = kind in terms.AGGREGATES or any(isinstance(arg, Term) for arg in args)
            self._kept(key, term if varies else terms.evaluate([term], {})[0])
        return self._built[key]

    def _kept(self, key: Any, value: Value) -> Value:
        if len(self._built) >= MOST_TERMS:
            raise InputError(TOO_MANY_TERMS)
        self._built[key] = value
        return value
