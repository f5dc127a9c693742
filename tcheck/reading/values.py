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


class Outcome(Listed):
    """The values that an `if` statement leaves in the names that it assigns."""


class Each(NamedTuple):
    """An item for each of n rows."""

    item: Any
    without: str = ""  # "first" or "last", if that row is left out


class Filtered(NamedTuple):
    """An item that counts only where a condition on the variables holds."""

    item: Any
    condition: Conjunction


class Unset(NamedTuple):
    """A name that only some branches of an `if` assign."""

    name: str


class NotByRows(Exception):
    """The claim has a meaning for each n, but not as sums and maxima of terms in one row."""


class RowIndex:
    """An index that runs over all n rows."""


Meant = Value | NoBound | Conjunction | Listed | Each | Filtered | RowIndex | Unset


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
    if isinstance(value, Filtered):
        raise InputError("only sum, all and any take a filter that looks at variables; write `a if c else b`")
    if isinstance(value, Unset):
        raise InputError(f"{value.name} has a missing case: add an `else`, or give it a value above the `if`")
    raise InputError(
        "a list stands where a number is wanted, and a comma only separates a function's arguments, as in "
        "max(x, y, z); write decimals with a point"
    )


def items_of(listed: Meant) -> list[Meant]:
    """Of a list whose length is known."""
    if not isinstance(listed, Listed):
        raise InputError("a list is wanted here, such as [a, b, c]")
    return [real(item) if isinstance(item, Each | Filtered) else item for item in listed.items]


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
