"""What an expression can stand for, besides a term or a number."""

from collections.abc import Iterable
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple

from tcheck.common.errors import InputError
from tcheck.core.terms import Relation, Term
from tcheck.reading.scope import Scope, Value


class NoBound(Enum):
    ABOVE = "inf"
    BELOW = "-inf"
    DEFAULT = "None"


class Conjunction(NamedTuple):
    relations: tuple[Relation, ...]


class Listed(NamedTuple):
    items: tuple[Any, ...]


class Spread(Listed):
    """Items that join the list in which they stand."""


class Outputs(Listed):
    """Of a network. A single one is also a number."""


class Each(NamedTuple):
    """An item for each of n rows."""

    item: Any


class NotByRows(Exception):
    """The claim has a meaning for each n, but not as sums and maxima of terms in one row."""


class RowIndex:
    """An index that runs over all n rows."""


Meant = Value | NoBound | Conjunction | Listed | Each | RowIndex


def real(value: Meant) -> Value:
    if isinstance(value, Term | int | Fraction):
        return value
    if isinstance(value, Outputs):
        if len(value.items) > 1:
            raise InputError(f"this network has {len(value.items)} outputs; choose one, as in f(x)[0]")
        return value.items[0]
    if isinstance(value, NoBound):
        raise InputError(f"{value.value} is not a number; it may only stand for no bound, in max, min and clip")
    if isinstance(value, Conjunction):
        raise InputError("a relation stands where a number is wanted; give it a line of its own")
    if isinstance(value, Each | RowIndex):
        raise NotByRows
    raise InputError("a comma only separates a function's arguments, as in max(x, y, z); write decimals with a point")


def spread(values: Iterable[Meant]) -> tuple[Any, ...]:
    return tuple([item for value in values for item in (value.items if isinstance(value, Spread) else [value])])


def extreme(kind: str, args: list[Meant], scope: Scope) -> Meant:
    """The maximum or minimum. An infinite argument decides it, or drops out."""
    deciding, idle = (NoBound.ABOVE, NoBound.BELOW) if kind == "max" else (NoBound.BELOW, NoBound.ABOVE)
    finite = [real(arg) for arg in args if arg is not idle and arg is not deciding]
    if any(arg is deciding for arg in args):
        return deciding
    if len(finite) <= 1:
        return finite[0] if finite else idle
    return scope.apply(kind, finite)
