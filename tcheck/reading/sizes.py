"""Looks over the texts of a call, before they are read, for their indices and for the n that ranges end in."""

import re
from collections.abc import Callable, Iterable

from tcheck.common.errors import InputError, Misread, listing
from tcheck.reading.dots import COUNTER
from tcheck.reading.rows import Indexing
from tcheck.reading.scanner import Scanner
from tcheck.reading.statements import statements
from tcheck.reading.trees import Tree, subtrees

_MAY_LOOP = re.compile(r"for\b|forall|sum|[∀∑Σ…⋯]|(?:max|min)[_\\]|\.\.|dots")


def indexing_of(texts: Iterable[str], look: Callable[[], None]) -> Indexing:
    listed = list(texts)
    loops: list[Tree] = []
    given: set[str] = set()
    for text in listed if any(map(_MAY_LOOP.search, listed)) else ():
        scanner = Scanner(text.replace("\r", "\n"), set(), look)
        try:
            for statement in statements(scanner, False, lambda row, _: [t.kind for t in row.tokens[2:]] == ["number"]):
                given.update(tree.text for tree in [statement.defines, *(statement.parameters or ())] if tree)
        except Misread:
            pass  # the reader will say where
        loops += scanner.forest.loops
    letters = {loop.text for loop in loops}
    sources = [loop.parts[1] for loop in loops if loop.parts[1].kind != "group"]
    names = [{tree.text for tree in subtrees(source) if tree.kind == "name"} - letters for source in sources]
    sizes = set().union(*names) - given
    if len(sizes) > 1:
        raise InputError(
            f"a claim for all n has one size, and this has {listing(sorted(sizes))}; give the others values"
        )
    firsts = {_first(source) for source, own in zip(sources, names) if own}
    implied = any(tree.kind == "implied" for source in sources for tree in subtrees(source))
    ends = sizes or set().union(*names)
    if implied and (
        len(firsts - {None}) > 1 or len(ends) > 1 or (not ends and any(_first(s) is not None for s in sources))
    ):
        raise InputError("an index has no range, and the other ranges do not settle it; write it, as in i = 1 to n")
    size = min(ends, default="n" if implied else "")
    letters |= set("ijk") - {size} if letters else set()
    return Indexing(
        frozenset(letters - {COUNTER}), size, 0 if firsts - {None} == {0} else 1, bool(size) and size not in given
    )


def _first(source: Tree) -> int | None:
    ends = source.parts[0].parts if source.kind == "call" else source.parts
    if source.kind == "call" and len(ends) == 1:
        return 0
    return int(ends[0].text) if ends and ends[0].kind == "number" and ends[0].text in ("0", "1") else None
