"""A claim as it was read."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tcheck.core.terms import Claim, Relation, Term


class Assumption(NamedTuple):
    words: str
    relations: tuple[Relation, ...]


class Duty(NamedTuple):
    """What must hold for a conditional to have one value at each point."""

    relation: Relation
    complaint: str


class Written(NamedTuple):
    """A claim, with the words that it was given in. Where it had none, they are empty."""

    words: str
    relations: tuple[Relation, ...]
    assumed: tuple[Assumption, ...] = ()
    named: Mapping[str, Term] = {}
    typed: Mapping[str, str] = {}  # the definitions as typed, by their squeezed words
    duties: tuple[Duty, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def claim(self) -> Claim:
        return Claim(self.relations, tuple(relation for _, relations in self.assumed for relation in relations))

    def assuming(self, more: Sequence[Assumption]) -> "Written":
        return self._replace(assumed=(*self.assumed, *more))


class ForAllSizes(NamedTuple):
    """A claim for every n >= 1."""

    size: str  # the name of n
    least: int  # a smaller n lacks an entry that the claim names
    at: Callable[[int], Written]
    whole: Written | None  # with aggregates, if each of its terms is about one row
    spare_rows: int  # how many more rows there are than n


def squeezed(words: str) -> str:
    return "".join(words.split())
