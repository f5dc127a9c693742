"""What a tree is read in: the values of parameters and indices, and the functions that a text may define."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from tcheck.common.errors import InputError, Misread
from tcheck.common.recursion import Recursive
from tcheck.core.terms import Term
from tcheck.reading.rows import Rows
from tcheck.reading.scope import Scope, Value
from tcheck.reading.trees import Tree
from tcheck.reading.values import Meant


class Frame:
    """The values of the parameters and indices, by their keys, and of the trees that have been read with them."""

    def __init__(self, bound: dict[str, Meant], called_at: int | None = None, built_in: bool = False) -> None:
        self.bound = bound
        self.called_at = called_at  # a fault in a function's definition is shown at its call
        self.built_in = built_in  # the table's definitions do not see the user's functions
        self.known: dict[Tree, Meant] = {}

    def with_values(self, values: dict[str, Meant]) -> "Frame":
        return Frame(self.bound | values, self.called_at, self.built_in)


class OwnFunction(NamedTuple):
    parameters: tuple[str, ...]
    body: Tree
    defaults: tuple[Meant, ...] = ()  # of the last parameters


class NetworkFunction(NamedTuple):
    inputs: int
    outputs: Callable[[Sequence[Value], Scope], list[Value]]


class FreeIndex(InputError):
    def __init__(self, name: str, letter: str) -> None:
        super().__init__(
            f"{name} stands outside the range of {letter}, where that has no value; put the whole summand in brackets, "
            f"or add `for all {letter}`"
        )
        self.letter = letter


class Evaluating(Protocol):
    scope: Scope
    rows: Rows
    at: int
    assuming: bool
    lonely: dict[Term, int]
    suspects: dict[str, Misread]
    calls: dict[Any, Meant]

    def values(self, trees: Sequence[Tree], frame: Frame, parent: Tree) -> Recursive[list[Any]]: ...

    def named(self, name: str, frame: Frame) -> Meant: ...

    def whole(self, meant: Meant) -> Meant: ...

    def number(self, meant: Meant) -> Value: ...
