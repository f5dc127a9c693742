"""What a loop means: its body for each value of the index, or once for all n rows."""

from collections.abc import Sequence

from tcheck.common.errors import MOST_TERMS, InputError
from tcheck.common.recursion import Recursive
from tcheck.core.terms import Term
from tcheck.reading.frames import Evaluating, Frame
from tcheck.reading.indexing import ANY_STEM, hull
from tcheck.reading.logic import condition_of, stated
from tcheck.reading.names import name_key
from tcheck.reading.rows import has_entry
from tcheck.reading.subscripts import uses_of
from tcheck.reading.trees import Tree
from tcheck.reading.values import Conjunction, Each, Filtered, Listed, Meant, NotByRows, RowIndex, Spread, items_of

_UNSETTLED = "an index has no range, and the other ranges do not settle it; write it, as in i = 1 to n"


def loop(meaning: Evaluating, tree: Tree, frame: Frame) -> Recursive[Meant]:
    source = tree.parts[1]
    if source.text == "set" and tree.text in frame.bound:
        raise InputError("this set may have one member or one for each index; write its range, or drop the maximum")
    outer = frame.bound.get(tree.text, meaning.scope.definitions.get(tree.text))
    values = (
        [outer] if source.text == "unless bound" and outer is not None else (yield from _range(meaning, tree, frame))
    )
    if isinstance(values, str):
        return Spread(tuple([Each(item, values) for item in (yield from _by_rows(meaning, tree, frame))]))
    if len(values[: MOST_TERMS + 1]) > MOST_TERMS:
        raise InputError(f"a range may have at most {MOST_TERMS:,} values")
    found: list[Meant] = []
    for value in values:
        found += yield from _body(meaning, tree, frame.with_values(_unpacked(tree.text.split(","), value)))
        if len(found) > MOST_TERMS:
            raise InputError(f"a range may have at most {MOST_TERMS:,} values")
    return Spread(tuple(found))


def _body(meaning: Evaluating, tree: Tree, frame: Frame) -> Recursive[Sequence[Meant]]:
    """The items for one value of the index. Where a filter rules them out, they are not read."""
    tests = yield from meaning.values(tree.parts[2:], frame, tree)
    wanted = meaning.scope.apply("and", [condition_of(test, meaning.scope) for test in tests]) if tests else 1
    if wanted == 0:
        return []
    (value,) = yield from meaning.values(tree.parts[:1], frame, tree)
    items = value.items if isinstance(value, Spread) else [meaning.whole(value)]
    if wanted != 1 and any(isinstance(item, Each) for item in items):
        raise NotByRows
    return items if wanted == 1 else [Filtered(item, stated(wanted)) for item in items]


def _by_rows(meaning: Evaluating, tree: Tree, frame: Frame) -> Recursive[Sequence[Meant]]:
    """A value of an outer loop's row must not pass for one of this row, so a stray index takes its place."""
    meaning.rows.running.append(index := RowIndex())
    hidden: dict[str, Meant] = {name: RowIndex() for name, value in frame.bound.items() if _is_of_a_row(value)}
    items = yield from _body(meaning, tree, frame.with_values(hidden | {tree.text: index}))
    meaning.rows.running.pop()
    if any(isinstance(item, Each) for item in items):
        raise NotByRows
    return items


def _is_of_a_row(value: Meant) -> bool:
    if isinstance(value, Conjunction):
        return any(has_entry(link.left) or has_entry(link.right) for link in value.relations)
    if isinstance(value, Each):
        return True
    return (
        any(map(_is_of_a_row, value.items))
        if isinstance(value, Listed)
        else isinstance(value, Term) and has_entry(value)
    )


def _unpacked(names: Sequence[str], value: Meant) -> dict[str, Meant]:
    values = [value] if len(names) == 1 else value.items if isinstance(value, Listed) else []
    if len(values) != len(names):
        raise InputError(f"{len(names)} names need as many values at each step, as zip gives them")
    return dict(zip(map(name_key, names), values))


def _range(meaning: Evaluating, tree: Tree, frame: Frame) -> Recursive[Sequence[Meant] | str]:
    rows, scope, source = meaning.rows, meaning.scope, tree.parts[1]
    if source.kind == "range":
        ends: list[Meant] = []
        for place, end in enumerate(source.parts):
            is_written = end.kind != "implied"
            ends += (
                (yield from meaning.values([end], frame, source))
                if is_written
                else [_implied(meaning, tree, frame, place)]
            )
        for use in uses_of(tree.text, tree.parts[0]) if ends[0] == 1 and not frame.built_in else ():
            if not use.shift and isinstance(frame.bound.get(use.stem, scope.definitions.get(use.stem)), Listed):
                raise InputError(f"this may count the list {use.stem} from 0 or from 1; write range(...), from 0")
        return rows.span(*ends)
    if source.kind == "call" and source.text == "range" and len(source.parts[0].parts) <= 3:
        given = list(map(meaning.number, (yield from meaning.values(source.parts[0].parts, frame, source))))
        start, stop, step = (*[0] * (len(given) == 1), *given, 1)[:3]
        if isinstance(step, Term) or step.denominator != 1 or not step:
            raise InputError("the step of a range must be a whole number, and not 0")
        span = rows.span(start, scope.linear([(1, stop), (-1, 1)]))
        if step != 1 and isinstance(span, str):
            raise NotByRows
        return span if isinstance(span, str) else range(span.start, span.stop, int(step))
    (listed,) = yield from meaning.values([source], frame, source)
    if not isinstance(listed, Listed):
        raise InputError("an index runs over range(n), 1:n or a list; write an entry of a vector as x[i]")
    return items_of(listed)


def _implied(meaning: Evaluating, tree: Tree, frame: Frame, end: int) -> Meant:
    """The first or last value of an index with no range, from where the names that it indexes occur elsewhere.

    An assumption covers them all. Anywhere else they must agree.
    """
    extents, uses = meaning.rows.indexing.extents, uses_of(tree.text, tree.parts[0])
    known = {extents[use[:2]] for use in uses if use[:2] in extents} or {extents[ANY_STEM]}
    extent, shifts = hull(known).filled(), [use.shift for use in uses] or [0]
    if not end:
        return extent.first - min(shifts)
    lasts = []
    for name, more in extent.lasts:
        size = frame.bound.get(name, meaning.scope.definitions.get(name_key(name))) if name else 0
        if size is not None:
            lasts.append(meaning.scope.linear([(1, meaning.number(size)), (1, more - max(shifts))]))
    if len(lasts) > 1 and any(isinstance(last, Term) for last in lasts):
        raise NotByRows
    is_clear = known == {extent} and len(set(lasts)) == 1
    if not lasts or not (is_clear or meaning.assuming):
        raise InputError(_UNSETTLED)
    last = lasts[0] if len(lasts) == 1 else max(lasts)  # type: ignore[type-var]
    if meaning.assuming:
        meaning.rows.covered |= {use[:2]: meaning.scope.linear([(1, last), (1, max(shifts))]) for use in uses}
    return last
