"""A claim as it was read."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tcheck.core.terms import Claim, Relation, Term


class Assumption(NamedTuple):
    words: str
    relations: tuple[Relation, ...]


class Written(NamedTuple):
    """A claim, with the words that it was given in. Where it had none, they are empty."""

    words: str
    relations: tuple[Relation, ...]
    assumed: tuple[Assumption, ...] = ()
    named: Mapping[str, Term] = {}
    typed: Mapping[str, str] = {}  # the definitions as typed, by their squeezed words

    @property
    def claim(self) -> Claim:
        return Claim(self.relations, tuple(relation for _, relations in self.assumed for relation in relations))

    def assuming(self, more: Sequence[Assumption]) -> "Written":
        return self._replace(assumed=(*self.assumed, *more))


def squeezed(words: str) -> str:
    return "".join(words.split())
