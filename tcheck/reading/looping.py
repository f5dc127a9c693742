"""What a loop means: its body for each value of the index, or once for all n rows."""

from collections.abc import Sequence

from tcheck.common.errors import MOST_TERMS, InputError
from tcheck.common.recursion import Recursive
from tcheck.core.terms import Term
from tcheck.reading.frames import Evaluating, Frame, FreeIndex
from tcheck.reading.logic import condition_of
from tcheck.reading.names import name_key
from tcheck.reading.trees import Tree
from tcheck.reading.values import Each, Listed, Meant, NotByRows, RowIndex, Spread, spread


def loop(meaning: Evaluating, tree: Tree, frame: Frame) -> Recursive[Meant]:
    body, source, *wanted = tree.parts
    if source.text == "set" and tree.text in frame.bound:
        raise InputError("this set may have one member or one for each index; write its range, or drop the maximum")
    values = yield from _range(meaning, source, frame)
    if values is not None and len(values[: MOST_TERMS + 1]) > MOST_TERMS:
        raise InputError(f"a range may have at most {MOST_TERMS:,} values")
    if values is None:
        if wanted:
            raise NotByRows
        meaning.rows.running.append(index := RowIndex())
        items = spread((yield from meaning.values([body], _with(frame, tree.text, index), tree)))
        meaning.rows.running.pop()
        if any(isinstance(item, Each) for item in items):
            raise NotByRows
        return Spread(tuple(map(Each, items)))
    found: list[Meant] = []
    for value in values:
        inner = _with(frame, tree.text, value)
        kept = [condition_of(test, meaning.scope) for test in (yield from meaning.values(wanted, inner, tree))]
        if any(isinstance(test, Term) for test in kept):
            raise InputError("a filter may only look at indices; write `a if c else 0` for the summand")
        found += spread((yield from meaning.values([body] * all(kept), inner, tree)))
        if len(found) > MOST_TERMS:
            raise InputError(f"a range may have at most {MOST_TERMS:,} values")
    return Spread(tuple(found))


def _with(frame: Frame, index: str, value: Meant) -> Frame:
    return Frame(frame.bound | {index: value}, frame.called_at)


def _range(meaning: Evaluating, source: Tree, frame: Frame) -> Recursive[Sequence[Meant] | None]:
    rows, scope = meaning.rows, meaning.scope
    if source.kind == "range":
        size = scope.definitions.get(name_key(rows.indexing.size))
        ends: list[Meant] = [rows.indexing.first, scope.linear([(1, size or 0), (1, rows.indexing.first - 1)])]
        for place, end in enumerate(source.parts):
            if end.kind != "implied" or size is None:
                (ends[place],) = yield from meaning.values([end], frame, source)
        return rows.span(*ends)
    if source.kind == "call" and source.text == "range" and len(source.parts[0].parts) <= 3:
        given = list(map(meaning.number, (yield from meaning.values(source.parts[0].parts, frame, source))))
        start, stop, step = (*[0] * (len(given) == 1), *given, 1)[:3]
        span = rows.span(start, scope.linear([(1, stop), (-1, 1)]))
        if step != 1 and span is None:
            raise NotByRows
        if isinstance(step, Term) or step.denominator != 1 or not step:
            raise InputError("the step of a range must be a whole number, and not 0")
        return None if span is None else range(span.start, span.stop, int(step))
    (listed,) = yield from meaning.values([source], frame, source)
    if not isinstance(listed, Listed) or any(isinstance(item, Each) for item in listed.items):
        raise InputError("an index runs over range(n), 1:n or a list; write an entry of a vector as x[i]")
    return listed.items


def subscripted(meaning: Evaluating, name: str, frame: Frame) -> Meant | None:
    """x_i, a_{ij} or x_n, where those letters are indices."""
    indexing = meaning.rows.indexing
    stem, *marks = name.split("_")
    letters = indexing.letters | {indexing.size}
    marks = [part for mark in marks for part in (mark if letters.issuperset(mark) else [mark])]
    if not stem or letters.isdisjoint(marks) or not all(mark in letters or mark.isdigit() for mark in marks):
        return None
    indices: list[Meant] = []
    for mark in marks:
        if mark in indexing.letters and mark not in frame.bound:
            raise FreeIndex(name, mark)
        indices.append(int(mark) if mark.isdigit() else frame.bound.get(mark, meaning.scope.definitions.get(mark, 0)))
    return meaning.entry(stem, indices, frame)
