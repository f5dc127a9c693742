"""Takes claims and expressions as text or as sympy. sympy is imported only if some are not text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tcheck.common.clock import Clock
from tcheck.common.errors import InputError
from tcheck.core.terms import Relation, Term
from tcheck.reading.indexing import NO_INDICES, Indexing
from tcheck.reading.reader import Reader
from tcheck.reading.sizes import indexing_of
from tcheck.reading.written import Assumption, Written

if TYPE_CHECKING:
    from tcheck.reading.from_sympy import SympyReader


class Inputs:
    """The inputs of one call, which share their variables. What was not text has no words."""

    def __init__(self, clock: Clock | None = None, indexing: Indexing = NO_INDICES, count: int | None = None) -> None:
        self.clock = clock or Clock()
        self.reader = Reader(self.clock.look, indexing, count)
        self._sympy: SympyReader | None = None
        self._by_name = False

    def claims(self, claim: Any, assume: Any = (), origin: str = "") -> list[Written]:
        scope, assume = self.reader.scope, several(assume)
        self.reader.outside = {word for text in assume if isinstance(text, str) for word in re.findall(r"\w+", text)}
        if isinstance(claim, str):
            found = self.reader.claims(claim, origin)
        elif relations := self._sympy_reader().relations(claim):
            found = [Written("", tuple(relations), duties=tuple(scope.duties))]
        else:
            raise InputError("the list holds no claim; give one such as Max(x, y) >= x")
        earlier = len(scope.duties)
        assumed = self.assumptions(assume)
        self.reader.rows.refuse_uncovered()
        assumed += [Assumption("", (tie,)) for tie in self.reader.rows.ties()]
        for written in found:
            self.reader.refuse_vectors_in(assumed, written)
        duties, notes = tuple(scope.duties[earlier:]), tuple(scope.notes)
        return [written.assuming(assumed)._replace(duties=written.duties + duties, notes=notes) for written in found]

    def assumptions(self, assume: Any) -> list[Assumption]:
        """These, and the signs that the sympy symbols so far carry."""
        typed, relations = [], []
        for assumption in several(assume):
            if isinstance(assumption, str):
                typed += self.reader.assumptions(assumption)
            else:
                relations += self._sympy_reader().assumed(assumption)
        self.reader.refuse_hidden_names()
        return [*typed, *[Assumption("", (relation,)) for relation in [*relations, *self.signs]]]

    def expressions(self, expression: Any, origin: str = "") -> list[tuple[str, Term]]:
        if isinstance(expression, str):
            self.expect_indices([expression])
            return self.reader.expressions(expression, origin)
        return [("", self._sympy_reader().term(expression))]

    def expect_indices(self, texts: Iterable[str]) -> None:
        """For texts that are no claim, and so cannot be for all n."""
        indexing = indexing_of(texts, self.clock.look)
        if indexing.open:
            raise InputError(
                f"only a claim can be for all {indexing.size}; give it a value, as in {indexing.size} := 3"
            )
        if indexing.letters:
            self.reader.rows.indexing = indexing

    def entries(self, vector: Any) -> list[Term]:
        """Of a list, a row or column matrix, or a text with commas."""
        if isinstance(vector, str):
            return [term for _, term in self.reader.expressions(vector, lists=True)]
        if getattr(vector, "is_Matrix", False) or getattr(vector, "ndim", 0) == 2:
            if min(vector.shape) > 1:
                raise InputError("a map is wanted as one column of linear forms; multiply the matrix by the variables")
            vector = [entry for row in vector.tolist() for entry in row]
        listed = several(vector)
        return [
            term
            for entry in listed
            for term in (self.entries(entry) if isinstance(entry, str) else [self.expression(entry)[1]])
        ]

    def expression(self, expression: Any) -> tuple[str, Term]:
        found = self.expressions(expression)
        if len(found) > 1:
            raise InputError(f"the text holds {len(found)} expressions, and one is wanted here")
        return found[0]

    @property
    def signs(self) -> list[Relation]:
        """What the sympy symbols say of themselves."""
        return self._sympy.signs if self._sympy else []

    @contextmanager
    def by_name(self) -> Iterator[None]:
        """Here a sympy symbol is only its name: it brings no assumption, and clashes with no other."""
        self._by_name = True
        try:
            yield
        finally:
            self._by_name = False

    def _sympy_reader(self) -> "SympyReader":
        from tcheck.reading.from_sympy import SympyReader

        self._sympy = self._sympy or SympyReader(self.reader.rows, self.clock.look)
        self._sympy.by_name = self._by_name
        return self._sympy


def several(given: Any) -> list[Any]:
    """One item, none or many, as a list."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
