"""Takes claims and expressions as text or as sympy. sympy is imported only if some are not text."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tcheck.core.terms import Claim, Term
from tcheck.results import Verdict
from tcheck.syntax.errors import InputError
from tcheck.syntax.formulas import chain_of, formulas_of, variables_of
from tcheck.syntax.reader import Reader, Written

if TYPE_CHECKING:
    from tcheck.syntax.from_sympy import SympyReader


class Inputs:
    """The inputs of one call, which share their variables."""

    def __init__(self) -> None:
        self.reader = Reader()

    @cached_property
    def _sympy(self) -> "SympyReader":
        from tcheck.syntax.from_sympy import SympyReader

        return SympyReader(self.reader.scope)

    def claims(self, claim: Any, assume: Any = ()) -> list[Written]:
        if isinstance(claim, str):
            found = self.reader.claims(claim)
        elif relations := self._sympy.relations(claim):
            found = [Written(chain_of(relations).text, Claim(tuple(relations)))]
        else:
            raise InputError("the list holds no claim; give one such as Max(x, y) >= x")
        return self.assuming(found, assume)

    def assuming(self, claims: list[Written], assume: Any) -> list[Written]:
        """The claims under these assumptions, and under the signs that sympy symbols carry."""
        relations = []
        for assumption in several(assume):
            if isinstance(assumption, str):
                claims = self.reader.assuming(claims, assumption)
            else:
                relations += self._sympy.relations(assumption)
        for relation in relations + (self._sympy.signs if "_sympy" in vars(self) else []):
            claims = [claim.assuming([relation], chain_of([relation]).text) for claim in claims]
        return claims

    def expressions(self, expression: Any) -> list[tuple[str, Term]]:
        if isinstance(expression, str):
            return self.reader.expressions(expression)
        term = self._sympy.term(expression)
        return [(formulas_of([term])[0].text, term)]

    def expression(self, expression: Any) -> tuple[str, Term]:
        found = self.expressions(expression)
        if len(found) > 1:
            raise InputError(f"the text holds {len(found)} expressions, and one is wanted here")
        return found[0]

    def refuse_signs(self, task: str) -> None:
        if "_sympy" in vars(self) and self._sympy.signs:
            signs = chain_of(self._sympy.signs).text
            raise InputError(f"{task} is about all real values, but the symbols declare {signs}; use plain symbols")


def several(given: Any) -> list[Any]:
    """One item, none or many, as a list."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def verdict_on(written: Written, status: str, **details: Any) -> Verdict:
    return Verdict(
        status=status,
        claim=written.text,
        variables=variables_of(written.claim.sides()),
        assumptions=list(written.assumed),
        _written=written,
        **details,
    )
