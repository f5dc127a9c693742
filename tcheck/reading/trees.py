"""The syntax of a text: its tokens, and the trees that the parser makes of them."""

from typing import Any

from tcheck.common.errors import MOST_SIGNS, MOST_TERMS, Misread

TOO_MANY_TERMS = f"a claim may have at most {MOST_TERMS:,} different subterms"


class Tree:
    """A token has no parts. `at` is where the same thing was first seen in the text."""

    __slots__ = ("at", "kind", "parts", "text")

    def __init__(self, kind: str, text: Any, at: int, parts: tuple["Tree", ...] = ()) -> None:
        self.kind = kind
        self.text = text
        self.at = at
        self.parts = parts


class Forest:
    """Builds equal trees once: long identities say the same few things many times."""

    def __init__(self) -> None:
        self._built: dict[tuple[str, Any, tuple[Tree, ...]], Tree] = {}
        self._size = 0
        self.runs: list[tuple[str, int, int]] = []  # the stem, the least and the largest number of x1, ..., x5

    def tree(self, kind: str, text: Any, at: int, parts: tuple[Tree, ...] = ()) -> Tree:
        key = kind, text, parts
        found = self._built.get(key)
        if found is None:
            found = self._built[key] = Tree(kind, text, at, parts)
            if len(self._built) > 4 * MOST_TERMS:  # a subterm takes up to four trees
                raise Misread(at, TOO_MANY_TERMS)
        return found

    def loop(self, index: str, at: int, *parts: Tree) -> Tree:
        """The parts are a body, a range, and any filters."""
        return self.tree("loop", index, at, parts)

    def reserve(self, names: int, at: int) -> None:
        """Called before dots are written out."""
        self._size += names
        if self._size > MOST_SIGNS:
            raise Misread(at, f"written out, the text would have more than {MOST_SIGNS:,} signs")


def subtrees(root: Tree) -> list[Tree]:
    seen, pending = {root: None}, [root]
    while pending:
        fresh = [part for part in pending.pop().parts if part not in seen]
        seen |= dict.fromkeys(fresh)
        pending += fresh
    return list(seen)
