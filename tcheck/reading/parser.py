"""The grammar: a row of tokens, in which each inner bracket is already one operand, becomes a tree.

From the loosest binding to the tightest: commas; `and`; chains of relations; sums; products; signs; powers
and positive parts; calls and fractions. A new operator is a row of _BINDING and a method.
"""

import re
from array import array
from collections.abc import Callable

from tcheck.common.errors import Misread
from tcheck.reading.dots import written_out
from tcheck.reading.names import name_key
from tcheck.reading.trees import Forest, Tree

LOOK_EVERY = 10_000  # operands between looks at the clock

ITEM, AND, CHAIN, SUM, PRODUCT, OPERAND = range(6)
_ATOMS = frozenset(["name", "symbol", "number", "group", "bars", "dots"])
_BINDING = {"logic": AND, "relation": CHAIN, "sign": SUM, "times": PRODUCT, "frac": PRODUCT}
_BINDING |= dict.fromkeys(_ATOMS, PRODUCT)
_END = Tree("end", "", 0)
_UNEXPECTED = {
    "end": "the statement stops here; add the number, name or bracket it lacks",
    "comma": "a comma only separates a function's arguments, as in max(x, y, z); write decimals with a point, and "
    "one statement a line",
    "relation": "a relation needs an expression on each side",
    "define": "write a definition as NAME := expression, on a line of its own",
    "stop": "write one statement a line, with no punctuation inside it",
}


class Row:
    """The tokens of a line or of one bracket, with their offsets in the text."""

    __slots__ = ("aligned", "end", "last", "opener", "owed", "places", "seams", "start", "tokens")

    def __init__(self, opener: str = "", start: int = 0, end: int = 0) -> None:
        self.opener, self.start, self.end = opener, start, end
        self.tokens: list[Tree] = []
        self.places = array("l")
        self.last = ""  # the kind of the last token
        self.owed = 0  # arguments that a \frac still waits for
        self.seams: list[int] = []  # positions after a gap so wide that another formula may start there
        self.aligned = False  # whether its layout ties it to the line above

    def add(self, token: Tree, offset: int) -> None:
        self.tokens.append(token)
        self.places.append(offset)
        self.last = token.kind

    def extend(self, line: "Row") -> None:
        self.seams += [len(self.tokens) + seam for seam in line.seams]
        self.tokens += line.tokens
        self.places += line.places
        self.last, self.end = line.last, line.end

    def ends_fraction(self) -> bool:
        return len(self.tokens) > 2 and self.tokens[-3].kind == "frac"

    def ends_call(self) -> bool:
        return len(self.tokens) > 1 and self.tokens[-2].kind == "name"


class Parser:
    def __init__(self, forest: Forest, defined: set[str], look: Callable[[], None]) -> None:
        self.forest, self.defined, self.look = forest, defined, look
        self._row = Row()
        self._position = 0
        self._next = _END

    def bracket(self, row: Row, text: str) -> Tree:
        if not row.tokens or row.last == "comma":
            raise Misread(row.end, "an argument is missing or unfinished here; a function needs at least one")
        self._start(row, 0)
        items = self._items()
        if len(items) > 2:
            _refuse_separators(row, text)
        if row.opener not in ("|", r"\lvert"):
            return self.forest.tree("group", row.opener, row.start, tuple(written_out(items, self.forest)[0]))
        if len(items) > 1:
            raise Misread(items[1].at, _UNEXPECTED["comma"])
        if items[0].kind == "bars" and text.startswith("||", row.start):
            raise Misread(row.start, "double bars are the norm of a vector; write abs(x) for a number")
        return self.forest.tree("bars", row.opener, row.start, (items[0],))

    def statement(self, row: Row, start: int) -> Tree:
        """The row from this position on."""
        self._start(row, start)
        items = self._items()
        if len(items) == 1:
            return items[0]
        comma = next(place for token, place in zip(row.tokens, row.places) if token.kind == "comma")
        return self.forest.tree("group", "", comma, tuple(written_out(items, self.forest)[0]))

    def _items(self) -> list[Tree]:
        """The rest of the row."""
        items = [self._expression(ITEM)]
        while self._next.kind == "comma":
            self._advance()
            items.append(self._expression(ITEM))
        if self._next is not _END:
            raise self._unexpected()
        return items

    def _start(self, row: Row, position: int) -> None:
        _refuse_seams(row)
        self._row, self._position = row, position - 1
        self._advance()

    def _advance(self) -> Tree:
        taken = self._next
        self._position += 1
        self._next = self._row.tokens[self._position] if self._position < len(self._row.tokens) else _END
        if self._position % LOOK_EVERY == LOOK_EVERY - 1:
            self.look()
        return taken

    def _place(self) -> int:
        return self._row.end if self._next is _END else self._row.places[self._position]

    def _unexpected(self) -> Misread:
        return Misread(
            self._place(), _UNEXPECTED.get(self._next.kind, "a number, a name or a bracket should come here")
        )

    def _expression(self, loosest: int) -> Tree:
        """As much as binds at least this tightly."""
        tree = self._operand()
        while (binding := _BINDING.get(self._next.kind, -1)) >= loosest:
            tree = self._product(tree) if binding == PRODUCT else self._series(tree, binding)
        return tree

    def _series(self, first: Tree, binding: int) -> Tree:
        """A sum, a chain or a conjunction. Its text lists the operators."""
        kind, at = self._next.kind, self._place()
        parts, operators = [first], []
        while self._next.kind == kind:
            operators.append(self._advance().text)
            parts.append(self._expression(binding + 1))
        parts, operators = written_out(parts, self.forest, operators)
        return self.forest.tree({AND: "and", CHAIN: "chain", SUM: "sum"}[binding], tuple(operators), at, tuple(parts))

    def _product(self, tree: Tree) -> Tree:
        previous = "*"
        while _BINDING.get(self._next.kind) == PRODUCT:
            at = self._place()
            operator = self._advance().text if self._next.kind == "times" else ""
            if not operator and previous == "/":
                raise Misread(at, "a/bc has two readings; write (a/b)*c or a/(b*c)")
            if not operator and self._next.kind == "bars" and self._next.text == "|":
                operator = "|"  # a product with bars around a number is more likely bars paired wrongly
            tree, previous = self.forest.tree("product", operator, at, (tree, self._operand())), operator
        return tree

    def _operand(self) -> Tree:
        """Signs bind less tightly than powers, and powers bind to the right: -2^-x^+ is -(2^(-(x^+)))."""
        waiting: list[tuple[Tree | None, int]] = []  # a minus sign, or the base of a power
        while True:
            while self._next.kind == "sign":
                at = self._place()
                if self._advance().text == "-":
                    waiting.append((None, at))
            tree = self._atom()
            while self._next.kind == "positive":
                tree = self.forest.tree("positive_part", "", self._place(), (tree,))
                self._advance()
            if self._next.kind != "power":
                break
            waiting.append((tree, self._place()))
            self._advance()
        for base, at in reversed(waiting):
            tree = (
                self.forest.tree("power", "", at, (base, tree)) if base else self.forest.tree("minus", "", at, (tree,))
            )
        return tree

    def _atom(self) -> Tree:
        at = self._place()
        if self._next.kind == "frac":
            self._advance()
            return self.forest.tree("product", "/", at, (self._plain_atom(), self._plain_atom()))
        tree = self._plain_atom()
        if tree.kind != "name" or self._next.kind != "group":
            return tree
        if len(self._next.parts) == 1 and name_key(tree.text) in self.defined:
            return self.forest.tree("multiple", tree.text, self._place(), (tree,))
        return self.forest.tree("call", tree.text, at, (self._advance(),))

    def _plain_atom(self) -> Tree:
        if self._next.kind not in _ATOMS:
            raise self._unexpected()
        return self._advance()


def _refuse_seams(row: Row) -> None:
    """A wide gap with a relation on each side may part two formulas: x <= 1 \\quad -1 <= x."""
    seams, seam, related = set(row.seams), None, False
    for position, token in enumerate(row.tokens if seams else ()):
        if related and position in seams:
            seam = position
        if token.kind == "relation" and seam is not None:
            reason = "this gap may part two formulas or only space one; write `and`, or close the gap"
            raise Misread(row.places[seam], reason)
        if token.kind in ("relation", "logic", "comma"):
            seam, related = None, token.kind == "relation"


def _refuse_separators(row: Row, text: str) -> None:
    """In max(x, 1,500) the last comma is set differently from the first."""
    commas = [place for token, place in zip(row.tokens, row.places) if token.kind == "comma"]
    tight = [place for place in commas if text[place + 1] != " "]
    for place in tight if len(tight) < len(commas) else ():
        if re.search(r"(?<![\w.])[0-9]{1,3},[1-9][0-9]{2}\W\Z", text[max(place - 4, 0) : place + 5]):
            raise Misread(place, "this comma may separate thousands or arguments; drop it, or add a space")
