"""The grammar: a row of tokens, in which each inner bracket is already one operand, becomes a tree.

From the loosest binding to the tightest: commas; `for`; conditionals; `iff`; `implies`; `or`; `and`; `not`;
chains of relations; sums; products; signs; powers and positive parts; calls and fractions.
A new operator is a row of _BINDING and a method.
"""

import re
from array import array
from collections.abc import Callable

from tcheck.common.errors import Misread
from tcheck.reading.dots import cells_between, written_out
from tcheck.reading.limits import gathered, over_a_set
from tcheck.reading.names import FUNCTION_WORDS, name_key
from tcheck.reading.trees import Forest, Tree

LOOK_EVERY = 10_000  # operands between looks at the clock
MOST_PREFIXES = 50

CHOICE, IFF, IMPLIES, OR, AND, CHAIN, SUM, PRODUCT, OPERAND = range(9)
_ATOMS = frozenset(["name", "symbol", "number", "group", "bars", "dots"])
_BINDING = {"relation": CHAIN, "sign": SUM, "times": PRODUCT, "frac": PRODUCT, "big": PRODUCT}
_BINDING |= dict.fromkeys(_ATOMS, PRODUCT)
_WORDS = {"?": CHOICE, "if": CHOICE, "iff": IFF, "implies": IMPLIES, "or": OR, "xor": OR, "and": AND}
_END = Tree("end", "", 0)
_UNEXPECTED = {
    "end": "the statement stops here; add the number, name or bracket it lacks",
    "comma": "a comma only separates a function's arguments, as in max(x, y, z); write decimals with a point, and "
    "one statement a line",
    "relation": "a relation needs an expression on each side",
    "define": "write a definition as NAME := expression or f(a, b) := expression, on a line of its own",
    "word": "this word is out of place; write a if c else b, c ? a : b, or x[i] for i in 1:n",
    "not": "a factorial is not piecewise linear, and `not` stands before a condition",
    "subscript": "a subscript must follow a name, as in x_{i+1}",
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
        self._depth = 0

    def bracket(self, row: Row, text: str) -> Tree:
        if row.opener == "cases":
            return self._cases(row)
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
        items = [self._item()]
        while self._next.kind == "comma":
            self._advance()
            items.append(self._loops(items.pop()) if self._is("for") else self._item())
        if self._next is not _END:
            raise self._unexpected()
        return items

    def _item(self) -> Tree:
        if self._is("for"):
            return self._loops(None)
        tree = self._expression(CHOICE)
        if self._takes(":"):
            return cells_between(tree, self._expression(SUM), self.forest)
        return self._loops(tree) if self._is("for") else tree

    def _loops(self, body: Tree | None) -> Tree:
        """The `for` clauses after a body, or before it."""
        clauses: list[tuple[Tree, int, list[Tree]]] = []
        while self._takes("for"):
            at, index = self._place(), self._plain_atom()
            if index.kind != "name":
                raise Misread(at, "the name of an index should come here, as in x[i] for i in 1:n")
            source = self.forest.tree("range", "", at, (self.forest.tree("implied", "", at),) * 2)
            if self._takes("in"):
                source = self._expression(SUM)
                if source.kind not in ("call", "group") and self._takes(":"):
                    source = self.forest.tree("range", "", at, (source, self._expression(SUM)))
            clauses.append((index, at, [source, self._expression(IFF)] if self._takes("if") else [source]))
        if body is None:
            if self._is(":") or self._next.kind in ("comma", "stop"):
                self._advance()
            body = self._expression(CHOICE)
        for index, at, parts in reversed(clauses):
            body = self.forest.loop(index.text, at, body, *parts)
        return body

    def _cases(self, row: Row) -> Tree:
        """Its parts are each value and its condition in turn."""
        cells, joints = [Row(end=row.end)], []
        for token, place in zip(row.tokens, row.places):
            if token.kind in ("column", "row"):
                cells.append(Row(end=place))
                joints.append(token.kind)
            else:
                cells[-1].add(token, place)
        if joints[-1:] == ["row"] and not cells[-1].tokens:
            del cells[-1], joints[-1]
        if len(cells) % 2 or joints != (["column", "row"] * len(cells))[: len(joints)]:
            raise Misread(row.start, "write each case as value & condition, with \\\\ between them")
        for cell in cells:
            del cell.tokens[len(cell.tokens) - (cell.last in ("comma", "stop")) :]
        parts = tuple([self.statement(cell, 0) for cell in cells])
        return self.forest.tree("group", "(", row.start, (self.forest.tree("cases", "", row.start, parts),))

    def _is(self, word: str) -> bool:
        return self._next.kind == "word" and self._next.text == word

    def _takes(self, word: str) -> bool:
        return self._is(word) and bool(self._advance())

    def _expect(self, word: str) -> None:
        if not self._takes(word):
            raise Misread(self._place(), f"this conditional has a missing case; add `{word}` and its value")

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
        tree = self._prefixed() if self._next.kind in ("not", "word", "big") else self._operand()
        while (binding := self._binding()) >= loosest:
            if binding == CHOICE:
                return self._choice(tree)
            tree = self._product(tree) if binding == PRODUCT else self._series(tree, binding)
        return tree

    def _binding(self) -> int:
        kind = self._next.kind
        return _WORDS.get(self._next.text, -1) if kind in ("logic", "word") else _BINDING.get(kind, -1)

    def _prefixed(self) -> Tree:
        at = self._place()
        self._depth += 1
        if self._depth > MOST_PREFIXES:
            raise Misread(at, f"at most {MOST_PREFIXES} of `not`, `if` and sums may stand inside each other here")
        if self._takes("if"):
            tree = self._choice(None)
        elif self._next.kind == "big":
            tree = gathered(self._advance(), self._expression(PRODUCT), self.forest)
        elif self._next.kind == "not":
            tree = self.forest.tree(
                "not", "", at, (self._expression(OPERAND if self._advance().text == "!" else CHAIN),)
            )
        else:
            raise self._unexpected()
        self._depth -= 1
        return tree

    def _choice(self, first: Tree | None) -> Tree:
        """`c ? a : b`, `a if c else b`, or with no first part `if c then a else b`. The last branch may go on."""
        at, parts = self._place(), []
        while True:
            if first is None or self._takes("?"):
                parts.append(first or self._expression(IFF))
                if first is None:
                    self._expect("then")
                parts.append(self._expression(IFF))
                self._expect(":" if first else "else")
            else:
                self._advance()
                parts += [self._expression(IFF), first]
                self._expect("else")
            first = None if self._takes("if") else self._expression(IFF)
            if first and self._binding() != CHOICE:
                return self.forest.tree("choice", "", at, (*parts, first))

    def _series(self, first: Tree, binding: int) -> Tree:
        """A sum, a chain or a row of one connective. Its text lists the operators."""
        at, parts, operators = self._place(), [first], []
        while self._binding() == binding:
            operators.append(self._advance().text)
            parts.append(self._expression(binding + 1))
        parts, operators = written_out(parts, self.forest, operators)
        if not operators:
            return parts[0]
        return self.forest.tree({CHAIN: "chain", SUM: "sum"}.get(binding, "logic"), tuple(operators), at, tuple(parts))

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
        if self._next.kind == "big":
            return self._prefixed()
        tree = self._plain_atom()
        if tree.kind == "name" and self._next.kind == "subscript":
            self._advance()
            return self.forest.tree("entry", tree.text, at, self._plain_atom().parts)
        if tree.kind != "name" or self._next.kind != "group":
            return tree
        if len(self._next.parts) == 1 and name_key(tree.text) in self.defined:
            return self.forest.tree("multiple", tree.text, self._place(), (tree,))
        call = over_a_set(self.forest.tree("call", tree.text, at, (self._advance(),)), self.forest)
        while self._next.kind == "group" and self._next.text == "[" and tree.text.lower() not in FUNCTION_WORDS:
            if call.parts[0].text == "[" or call.kind == "entry":
                earlier = call.parts if call.kind == "entry" else call.parts[0].parts
                call = self.forest.tree("entry", tree.text, at, (*earlier, *self._advance().parts))
            else:
                call = self.forest.tree("output", "", at, (call, *self._advance().parts))
        return call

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
        if token.kind in ("relation", "logic", "comma", "word"):
            seam, related = None, token.kind == "relation"


def _refuse_separators(row: Row, text: str) -> None:
    """In max(x, 1,500) the last comma is set differently from the first."""
    commas = [place for token, place in zip(row.tokens, row.places) if token.kind == "comma"]
    tight = [place for place in commas if text[place + 1] != " "]
    for place in tight if len(tight) < len(commas) else ():
        if re.search(r"(?<![\w.])[0-9]{1,3},[1-9][0-9]{2}\W\Z", text[max(place - 4, 0) : place + 5]):
            raise Misread(place, "this comma may separate thousands or arguments; drop it, or add a space")
