"""The results that a call can name: the chapter's, and those of some files."""

import os
from collections.abc import Iterable

from tcheck.api.limits import clock_for
from tcheck.clock import DEFAULT_TIMEOUT
from tcheck.results import Results
from tcheck.syntax.errors import InputError, shortened
from tcheck.theory import runner
from tcheck.theory.declarations import Declaration
from tcheck.theory.graph import Dependencies
from tcheck.theory.loading import chapter, load
from tcheck.theory.runner import Checked

Source = str | os.PathLike | Declaration

_NOT_RESULTS = {
    "9": "Lemma 9 (linear combinations) is the kernel's rule `combine`",
    "10": "Lemma 10 (affine precomposition) is the kernel's rule `compose`",
    "11": "Lemma 11 (depths add) is the kernel's rule `compose`",
    "45": "45 is the definition of T; see it with tcheck lemma 48 --verbose",
    "46": "46 is the definition of the spans of T; see it with tcheck lemma 49 --verbose",
}
_verified: dict[str, Checked] = {}  # the chapter's results, once each in a process


class Collection:
    """The chapter, with the results of some files. Those are the wanted ones; without files, the chapter's are."""

    def __init__(self, sources: Iterable[Source] = ()) -> None:
        self.sources = [sources] if isinstance(sources, Source) else list(dict.fromkeys(sources))
        own = [d for s in self.sources for d in ([s] if isinstance(s, Declaration) else load(s))]
        self.dependencies = Dependencies([*chapter(), *own])
        self.wanted = [declaration.id for declaration in own or chapter()]

    def check(self, wanted: Iterable[str], timeout: float | None = DEFAULT_TIMEOUT) -> list[Checked]:
        clock_for(timeout)
        checked = runner.run(self.dependencies, wanted, timeout, _verified)
        _verified.update({c.declaration.id: c for c in checked if c.result and c.declaration in chapter()})
        return checked

    def find(self, kind: str, number: int | str) -> Declaration:
        declared = self.dependencies.declared
        wanted = str(number).strip()
        aliases = {d.alias: d for d in declared.values() if d.alias}
        if found := aliases.get(f"{kind} {wanted}") or declared.get(wanted):
            return found
        if wanted in _NOT_RESULTS:
            raise InputError(_NOT_RESULTS[wanted])
        near = [f"`{alias}`" for alias in aliases if alias.split()[-1] == wanted]
        numbers = ", ".join(d.id for d in self.dependencies.in_order(declared) if d.proof)
        hint = f"did you mean {' or '.join(near)}?" if near else f"the results are {numbers}"
        raise InputError(f"there is no {kind or 'result'} {shortened(wanted)}; {hint}")


def results_of(checked: Iterable[Checked]) -> Results:
    return Results(each.result for each in checked if each.declaration.proof)
