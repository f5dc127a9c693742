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
from tcheck.reading.indexing import Indexing
from tcheck.reading.inputs import Inputs, several
from tcheck.reading.names import bare_spelling, name_key
from tcheck.reading.rows import MEAN
from tcheck.reading.sizes import indexing_of
from tcheck.reading.subscripts import number_in
from tcheck.reading.values import NotByRows
from tcheck.reading.written import ForAllSizes, Written

EXACT_WEIGHTS = "this is about real arithmetic on the exact weights; a run in floats rounds"
FIRST_SIZES = 4  # one of so many must have a meaning


def read_claims(
    claim: Any, assume: Any, clock: Clock, origin: str = "", networks: Mapping[str, NetworkFunction] = {}
) -> list[Written | ForAllSizes]:
    given = [claim, *several(assume)]
    indexing = indexing_of(
        [claim] * isinstance(claim, str), clock.look, [text for text in given[1:] if isinstance(text, str)]
    )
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

    if not indexing.open or indexing.assumed is not None:
        return list(read(indexing.assumed))
    errors, some = [], []
    for count in range(indexing.least, indexing.least + FIRST_SIZES):
        try:
            some = read(count)
            break
        except InputError as error:
            errors.append(error)
    if not some:
        raise errors[-1]
    wholes: list[Written | None] = [None] * len(some)
    with suppress(NotByRows, InputError):
        wholes = [_as_shown(written, indexing) for written in read(None)]

    def at(position: int, count: int) -> Written:
        return read(count)[position]

    return [
        whole
        if whole and not aggregates_in(whole.claim.sides())
        else ForAllSizes(indexing.size, indexing.least, partial(at, position), whole, indexing.spare_rows)
        for position, whole in enumerate(wholes)
    ]


def _as_shown(written: Written, indexing: Indexing) -> Written | None:
    """The claim over rows that are numbered from 1 to n, with the index i, if it can be shown so.

    The first entry, named by its number, is that of the first row. Any other stays free, which only claims more.
    """
    terms = subterms(written.claim.sides())
    clashes = any(term.kind == MEAN or (term.kind == "variable" and term.name in ("i", "n")) for term in terms)
    if clashes or written.duties or {"i", "n"} & written.named.keys():
        return None
    rows = {name_key(term.name): term for term in terms if term.kind == "entry"}
    firsts = {term.args[0]: term for term in terms if term.kind == "each_first"}
    images = {}
    for term in terms:
        stem, number = (term.kind == "variable" and number_in(name_key(term.name))) or ("", 0)
        if stem in rows and number == indexing.first:
            images[term] = firsts.get(rows[stem]) or Term("each_first", (rows[stem],))
        elif stem in rows and indexing.first != 1:
            return None
    if indexing.spare_rows:
        note = f"in the reading, n counts the entries, of which there are {indexing.size} + {indexing.spare_rows}"
        written = written._replace(notes=(*written.notes, note))
    if not images:
        return written
    new = dict(zip(terms, replaced(terms, images)))

    def moved(relations: tuple[Relation, ...]) -> tuple[Relation, ...]:
        return tuple([Relation(new[left], sign, new[right]) for left, sign, right in relations])

    assumed = tuple([own._replace(relations=moved(own.relations)) for own in written.assumed])
    named = {name: new[term] for name, term in written.named.items() if term in new}
    return written._replace(relations=moved(written.relations), assumed=assumed, named=named)
