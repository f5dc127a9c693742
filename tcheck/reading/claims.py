"""Reads the claims of one call. A claim for all n is read once for each n, and once with n left open."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from typing import Any

from tcheck.common.clock import Clock
from tcheck.common.errors import InputError, shortened
from tcheck.core.induction import aggregates_in
from tcheck.core.terms import Relation, Term, replaced, subterms
from tcheck.reading.frames import NetworkFunction
from tcheck.reading.inputs import Inputs, several
from tcheck.reading.names import bare_spelling, name_key
from tcheck.reading.rows import MEAN
from tcheck.reading.sizes import indexing_of
from tcheck.reading.values import NotByRows
from tcheck.reading.written import ForAllSizes, Written

EXACT_WEIGHTS = "this is about real arithmetic on the exact weights; a run in floats rounds"
FIRST_SIZES = (1, 2, 3, 4)  # one of them must have a meaning


def read_claims(
    claim: Any, assume: Any, clock: Clock, origin: str = "", networks: Mapping[str, NetworkFunction] = {}
) -> list[Written | ForAllSizes]:
    given = [claim, *several(assume)]
    indexing = indexing_of([text for text in given if isinstance(text, str)], clock.look)
    if not indexing.open and not all(isinstance(part, str) for part in given):
        from tcheck.reading.from_sympy import open_sums

        indexing = open_sums(given) or indexing

    @cache
    def read(count: int | None) -> list[Written]:
        inputs = Inputs(clock, indexing, count)
        for name, network in networks.items():
            if not isinstance(name, str) or bare_spelling(name) != name:
                raise InputError(f"{shortened(repr(name))} cannot name a network; choose a plain name such as f")
            inputs.reader.scope.functions[name_key(name)] = network
            inputs.reader.scope.notes[EXACT_WEIGHTS] = None
        return inputs.claims(claim, given[1:], origin)

    if not indexing.open:
        return list(read(None))
    errors, some = [], []
    for count in FIRST_SIZES:
        try:
            some = read(count)
        except InputError as error:
            errors.append(error)
    if not some:
        raise errors[-1]
    wholes: list[Written | None] = [None] * len(some)
    with suppress(NotByRows, InputError):
        wholes = [_with_first_row(written, indexing.first) if _is_by_rows(written) else None for written in read(None)]

    def at(position: int, count: int) -> Written:
        return read(count)[position]

    return [
        whole
        if whole and not aggregates_in(whole.claim.sides())
        else ForAllSizes(indexing.size, partial(at, position), whole)
        for position, whole in enumerate(wholes)
    ]


def _with_first_row(written: Written, first: int) -> Written:
    """x1 beside x[i] is its first entry. Any other numbered name stays free, which only claims more."""
    terms = subterms(written.claim.sides())
    firsts = {name_key(f"{term.name}1"): term for term in terms if term.kind == "entry" and first == 1}
    images = {
        term: Term("each_first", (firsts[name_key(term.name)],))
        for term in terms
        if term.kind == "variable" and name_key(term.name) in firsts
    }
    if not images:
        return written
    new = dict(zip(terms, replaced(terms, images)))

    def moved(relations: tuple[Relation, ...]) -> tuple[Relation, ...]:
        return tuple([Relation(new[left], sign, new[right]) for left, sign, right in relations])

    assumed = tuple([own._replace(relations=moved(own.relations)) for own in written.assumed])
    named = {name: new[term] for name, term in written.named.items() if term in new}
    return written._replace(relations=moved(written.relations), assumed=assumed, named=named)


def _is_by_rows(written: Written) -> bool:
    """And can be shown so, with the index i and the size n."""
    terms = subterms(written.claim.sides())
    clashes = any(term.kind == MEAN or (term.kind == "variable" and term.name in ("i", "n")) for term in terms)
    return not clashes and not written.duties and not {"i", "n"} & written.named.keys()
