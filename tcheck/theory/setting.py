"""What the tactics know while one proof runs, and the notes that they leave for its explanation."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

from tcheck.common.errors import InputError
from tcheck.core.indices import Index
from tcheck.core.kernel import Theorem
from tcheck.core.language import Condition, Equal, Function, Judgement
from tcheck.core.runs import Cut
from tcheck.core.steps import Prover
from tcheck.core.terms import Rejected
from tcheck.theory.statements import Statement


class Decided(NamedTuple):
    theorem: Theorem
    cases: Sequence[str] = ()  # explain it by which of these variables is the largest


class Chosen(NamedTuple):
    """The linear map that puts a function into a span."""

    function: Function
    inner: Function
    cut: Cut


class Concluded(NamedTuple):
    how: str
    theorem: Theorem
    cut: Cut | None = None


class Opened(NamedTuple):
    """A member of a span is taken one term at a time."""

    member: Judgement
    inner: Function


class Abbreviation(NamedTuple):
    name: str
    value: Index


class Told(NamedTuple):
    """A sentence of the proof's own."""

    words: str
    parts: Sequence[Any]


Note = Decided | Chosen | Concluded | Opened | Told


class Setting(NamedTuple):
    conditions: tuple[Condition, ...]
    claims: Sequence[Statement]
    prover: Prover
    notes: list[Note]
    generators: int = 0  # how many arbitrary inner maps are in use, so that the next gets a new name


class Unproved(Exception):
    """The kernel refused an identity. The runner looks for a point at which it is false."""

    def __init__(self, identity: Equal, cut: Cut, conditions: Sequence[Condition], cause: Rejected) -> None:
        self.identity, self.cut, self.conditions, self.cause = identity, cut, conditions, cause


_current: ContextVar[Any] = ContextVar("setting", default=None)


def current() -> Setting:
    if _current.get() is None:
        raise InputError("tactics run inside a proof: call them from a function decorated with @result")
    return _current.get()


@contextmanager
def inside(setting: Setting) -> Iterator[None]:
    token = _current.set(setting)
    try:
        yield
    finally:
        _current.reset(token)
