"""The chapter's results, and results of one's own."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from tcheck.api.collection import Collection, Source, results_of
from tcheck.clock import DEFAULT_TIMEOUT
from tcheck.results import Graph, Result, Results
from tcheck.syntax.errors import InputError
from tcheck.theory.declarations import KINDS


def run_all(*files: Source, timeout: float | None = DEFAULT_TIMEOUT) -> Results:
    """Check the chapter; or the results of these Python files, after whatever they use."""
    collection = Collection(files)
    results = results_of(collection.check(collection.wanted, timeout))
    if len(results) == 0:
        raise InputError("there are only cited statements here, and nothing to check")
    return results


def up_to(
    kind: str, number: int | str, at: Mapping[Any, int] | None, files: Sequence[Source], timeout: float | None
) -> Results:
    """One result, last, after what it uses."""
    collection = Collection(files)
    declaration = collection.find(kind, number)
    if declaration.proof is None:
        users = [d.name for d in collection.dependencies.declared.values() if declaration.id in d.uses]
        raise InputError(f"{declaration.name} is cited, not checked; see it under {' or '.join(users) or 'its users'}")
    checked = collection.check([declaration.id], timeout)
    results = results_of(checked)
    if at is not None:
        from tcheck.api.instances import instance_of  # with the networks, which a plain check does not need

        results[-1] = instance_of(checked[-1], at, timeout)
    return results


class Lookup(Protocol):
    def __call__(
        self,
        number: int | str,
        *,
        at: Mapping[Any, int] | None = None,
        files: Sequence[Source] = (),
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> Result: ...


def _lookup(kind: str) -> Lookup:
    def lookup(
        number: int | str,
        *,
        at: Mapping[Any, int] | None = None,
        files: Sequence[Source] = (),
        timeout: float | None = DEFAULT_TIMEOUT,
    ) -> Result:
        """One result, by the chapter's number or the paper's. With `at`, its instance at those parameters."""
        return up_to(kind, number, at, files, timeout)[-1]

    lookup.__name__ = lookup.__qualname__ = kind
    return lookup


lemma, theorem, corollary, proposition, claim, remark = map(_lookup, KINDS)


def graph(number: int | str | None = None, *, files: Sequence[Source] = ()) -> Graph:
    """The dependency graph, or the part that one result rests on. Nothing is checked."""
    collection = Collection(files)
    return collection.dependencies.outline(collection.wanted if number is None else [collection.find("", number).id])
