"""What an expression can stand for, besides a term or a number."""

from enum import Enum
from typing import Any, NamedTuple

from tcheck.common.errors import InputError
from tcheck.core.terms import Relation
from tcheck.reading.scope import Scope, Value


class NoBound(Enum):
    ABOVE = "inf"
    BELOW = "-inf"
    DEFAULT = "None"


class Conjunction(NamedTuple):
    relations: tuple[Relation, ...]


class Listed(NamedTuple):
    items: tuple[Any, ...]


Meant = Value | NoBound | Conjunction | Listed


def real(value: Meant) -> Value:
    if isinstance(value, NoBound):
        raise InputError(f"{value.value} is not a number; it may only stand for no bound, in max, min and clip")
    if isinstance(value, Conjunction):
        raise InputError("a relation cannot stand inside an expression; give it a line of its own")
    if isinstance(value, Listed):
        raise InputError(
            "a comma only separates a function's arguments, as in max(x, y, z); write decimals with a point"
        )
    return value


def extreme(kind: str, args: list[Meant], scope: Scope) -> Meant:
    """The maximum or minimum. An infinite argument decides it, or drops out."""
    deciding, idle = (NoBound.ABOVE, NoBound.BELOW) if kind == "max" else (NoBound.BELOW, NoBound.ABOVE)
    finite = [real(arg) for arg in args if arg is not idle and arg is not deciding]
    if any(arg is deciding for arg in args):
        return deciding
    if len(finite) <= 1:
        return finite[0] if finite else idle
    return scope.apply(kind, finite)
