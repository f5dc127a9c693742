"""Which names hold an index, as x_i and a_{ij} do, and where a tree uses one."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from tcheck.reading.names import is_never_indexed, name_key
from tcheck.reading.trees import Tree

USUAL_INDICES = "ijk"
SHORT_WORDS = frozenset(["hi", "lo", "in", "id", "pi", "up"])
_SUBSCRIPTED = re.compile(r"(_*[^_']+)('*)_([^']+)('*)")
_NUMBERED = re.compile(r"(.*?[^0-9_])(0|[1-9][0-9]{0,5})('*)")


class Use(NamedTuple):
    """An index in an entry, as i is in a[2, i + 1]."""

    stem: str  # as a key
    position: int
    shift: int


def subscript_of(name: str) -> tuple[str, list[str]] | None:
    """The stem, with its primes, and the marks below it."""
    match = _SUBSCRIPTED.fullmatch(name)
    return (match[1] + match[2] + match[4], match[3].split("_")) if match else None


def number_in(name: str) -> tuple[str, int] | None:
    """The stem and the number of x3."""
    match = _NUMBERED.fullmatch(name)
    return (match[1] + match[3], int(match[2])) if match else None


def letters_of(mark: str, indices: Container[str]) -> list[str]:
    """`ij` is two marks if both are indices, and so is `i1`."""
    splits = not mark.isdigit() and all(letter in indices or letter.isdigit() for letter in mark)
    return re.findall(r"[0-9]+|.", mark) if splits and mark not in indices else [mark]


def shifted(tree: Tree) -> tuple[str, int] | None:
    """The name and the number in `n`, `n + 1` and `3`, where the name is empty."""
    if tree.kind == "name":
        return tree.text, 0
    if tree.kind == "number" and tree.text.isdecimal() and len(tree.text) < 10:
        return "", int(tree.text)
    if tree.kind == "group" and len(tree.parts) == 1:
        return shifted(tree.parts[0])
    if tree.kind != "sum" or len(tree.parts) != 2:
        return None
    first, second = map(shifted, tree.parts)
    if not first or not second or second[0]:
        return None
    return first[0], first[1] + (second[1] if tree.text == ("+",) else -second[1])


def indices_in(tree: Tree) -> tuple[Tree, ...]:
    """Of x[i] or x_{i+1}."""
    if tree.kind == "call" and tree.parts[0].text == "[" and not is_never_indexed(tree.text):
        return tree.parts[0].parts
    return tree.parts if tree.kind == "entry" else ()


def uses_of(index: str, root: Tree) -> set[Use]:
    """Outside the loops that bind this index again."""
    found = set()
    for tree in _outside_loops(index, root):
        if tree.kind == "name" and (parts := subscript_of(tree.text)):
            marks = [part for mark in parts[1] for part in letters_of(mark, {index, *USUAL_INDICES, "l"})]
            found |= {Use(name_key(parts[0]), place, 0) for place, mark in enumerate(marks) if mark == index}
        for place, part in enumerate(indices_in(tree)):
            if any(inner.kind == "name" and inner.text == index for inner in _outside_loops(index, part)):
                found.add(Use(name_key(tree.text), place, (shifted(part) or ("", 0))[1]))
    return found


def occurs_in(index: str, root: Tree) -> bool:
    bare = any(tree.kind == "name" and tree.text == index for tree in _outside_loops(index, root))
    return bare or bool(uses_of(index, root))


def free_indices(root: Tree) -> list[str]:
    return [index for index in USUAL_INDICES if uses_of(index, root)]


def _outside_loops(index: str, root: Tree) -> Iterator[Tree]:
    seen, pending = {root}, [root]
    while pending:
        yield (tree := pending.pop())
        if tree.kind != "loop" or tree.text != index or tree.parts[1].text == "unless bound":
            pending += [part for part in tree.parts if part not in seen]
            seen.update(tree.parts)
