"""The grammar: a row of tokens, in which each inner bracket is already one operand, becomes a tree.

From the loosest binding to the tightest: commas; `for`; conditionals; `iff`; `implies`; `or`; `and`; `not`;
chains of relations; sums; products; signs; powers and positive parts; calls and fractions.
A new operator is a row of _BINDING and a method.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tcheck.common.errors import Misread
from tcheck.reading.conditions import STATEMENTS, implication, listed, membership
from tcheck.reading.cursor import (
    AND,
    ATOMS,
    CHAIN,
    CHOICE,
    END,
    IFF,
    IMPLIES,
    OPERAND,
    OR,
    PRODUCT,
    SUM,
    UNEXPECTED,
    Cursor,
    Row,
)
from tcheck.reading.dots import cells_between, sorted_run, written_out
from tcheck.reading.limits import gathered, range_in, with_loops
from tcheck.reading.names import is_never_indexed, name_key
from tcheck.reading.quantifiers import QUANTIFIERS, after, before, clause_follows
from tcheck.reading.tokens import unreadable
from tcheck.reading.trees import Forest, Tree

MOST_PREFIXES = 50

_WHOLE = frozenset(["name", "number", "recalled"])
_BINDING = {"relation": CHAIN, "sign": SUM, "times": PRODUCT, "frac": PRODUCT, "big": PRODUCT}
_BINDING |= dict.fromkeys(ATOMS, PRODUCT)
_WORDS = {"?": CHOICE, "if": CHOICE, "iff": IFF, "implies": IMPLIES, "or": OR, "xor": OR, "and": AND}
_WORDS |= {"in": CHAIN, "not in": CHAIN}


class Parser(Cursor):
    def __init__(self, forest: Forest, defined: set[str], look: Callable[[], None]) -> None:
        super().__init__(forest, look)
        self.defined = defined
        self._depth = 0

    def bracket(self, row: Row, text: str) -> Tree:
        if row.opener == "cases":
            return self._cases(row)
        if not row.tokens and re.search(r"\.\w+\Z", text[max(row.start - 30, 0) : row.start]):  # a method needs none
            return self.forest.tree("group", "(", row.start)
        if row.last == "comma" and "\n" in text[row.places[-1] : row.end]:  # as formatters of code write it
            row.unpunctuated()
        if not row.tokens or row.tokens[-1].kind == "comma":
            raise Misread(row.end, "an argument is missing or unfinished here; a function needs at least one")
        items = _whole_items(row) or self._items(row, 0)
        if len(items) > 2:
            _refuse_separators(row, text)
        if row.opener not in ("|", r"\lvert"):
            span = range_in(items, self.forest)
            parts = [span] if span else written_out(items, self.forest)[0]
            return self.forest.tree("group", row.opener, row.start, tuple(parts))
        if len(items) > 1:
            raise Misread(items[1].at, UNEXPECTED["comma"])
        if items[0].kind == "bars" and text.startswith("||", row.start):
            raise Misread(row.start, "double bars are the norm of a vector; write abs(x) for a number")
        return self.forest.tree("bars", row.opener, row.start, (items[0],))

    def statement(self, row: Row, start: int) -> Tree:
        """The row from this position on."""
        return self._listed(self._items(row, start))

    def _items(self, row: Row, start: int) -> list[Tree]:
        """The rest of the row. Outside brackets, a `for` is about all that stands before it."""
        _refuse_seams(row)
        self.start(row, start)
        items = [self._item()]
        while self.next is not END:
            separated = self.skips("comma") or (row.opener == r"\{" and self.takes(":"))
            if self.is_at(*QUANTIFIERS) or (separated and clause_follows(self, items)):
                earlier, body = (items[:-1], items[-1]) if row.opener else ([], self._listed(items))
                items = [*earlier, self._continued(after(self, body), CHOICE)]
            elif separated:
                items.append(self._item())
            else:
                raise self.unexpected()
        return items

    def _listed(self, items: list[Tree]) -> Tree:
        if len(items) == 1:
            return items[0]
        comma = next(place for token, place in zip(self.row.tokens, self.row.places) if token.kind == "comma")
        return listed(written_out(items, self.forest)[0], comma, self.forest)

    def _item(self) -> Tree:
        tree = self.expression(CHOICE)
        if self.row.opener != r"\{" and self.takes(":"):
            return cells_between(tree, self.expression(SUM), self.forest)
        return tree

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

    def _expect(self, word: str) -> None:
        if not self.takes(word):
            raise Misread(self.place(), f"this conditional has a missing case; add `{word}` and its value")

    def expression(self, loosest: int) -> Tree:
        return self._continued(
            self._prefixed() if self.next.kind in ("not", "word", "big") else self._operand(), loosest
        )

    def _continued(self, tree: Tree, loosest: int) -> Tree:
        while (binding := self._binding()) >= loosest:
            if binding == CHOICE:
                return self._choice(tree)
            if self.is_at("in", "not in"):
                tree = self._membership(tree)
            else:
                tree = self._product(tree) if binding == PRODUCT else self._series(tree, binding)
        return tree

    def _membership(self, element: Tree) -> Tree:
        denies = self.advance().text != "in"
        tree = membership(element, self.advance() if self.next.kind == "set" else self.plain_atom(), self.forest)
        return self.forest.tree("not", "", tree.at, (tree,)) if denies else tree

    def _binding(self) -> int:
        kind = self.next.kind
        return _WORDS.get(self.next.text, -1) if kind in ("logic", "word") else _BINDING.get(kind, -1)

    def _prefixed(self) -> Tree:
        at = self.place()
        with self._deeper():
            if self.takes("if"):
                return self._choice(None)
            if self.is_at(*QUANTIFIERS):
                return before(self)
            if self.next.kind == "big":
                return gathered(self.advance(), self.expression(PRODUCT), self.forest)
            if self.next.kind != "not":
                raise self.unexpected()
            return self.forest.tree("not", "", at, (self.expression(OPERAND if self.advance().text == "!" else CHAIN),))

    def _choice(self, first: Tree | None) -> Tree:
        """`c ? a : b`, `a if c else b`, or with no first part `if c then a else b`. The last branch may go on."""
        at, parts, is_leading = self.place(), [], first is None
        while True:
            is_ternary = first is not None and self.takes("?")
            if first is None:
                parts.append(self.expression(IFF))
                self._expect("then")
                parts.append(self._inner_branch())
            elif is_ternary:
                parts += [first, self._inner_branch()]
            else:
                self.advance()
                parts += [self.expression(IFF), first]
            if len(parts) == 2 and parts[1].kind in STATEMENTS and not is_ternary and not self.is_at("else"):
                return implication(parts[0], parts[1], is_leading, self.forest)
            self._expect(":" if is_ternary else "else")
            first = None if self.takes("if") else self.expression(IFF)
            if first and self._binding() != CHOICE:
                return self.forest.tree("choice", "", at, (*parts, first))

    def _inner_branch(self) -> Tree:
        with self._deeper():
            return self.expression(CHOICE)

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MOST_PREFIXES:
            raise Misread(
                self.place(), f"at most {MOST_PREFIXES} of `not`, `if` and sums may stand inside each other here"
            )
        yield
        self._depth -= 1

    def _series(self, first: Tree, binding: int) -> Tree:
        """A sum, a chain or a row of one connective. Its text lists the operators."""
        at, parts, operators = self.place(), [first], []
        while self._binding() == binding and not self.is_at("in", "not in"):
            operators.append(self.advance().text)
            parts.append(self.expression(binding + 1))
        if binding == CHAIN and (ordered := sorted_run(parts, operators, self.forest)):
            return ordered
        parts, operators = written_out(parts, self.forest, operators)
        if not operators:
            return parts[0]
        return self.forest.tree({CHAIN: "chain", SUM: "sum"}.get(binding, "logic"), tuple(operators), at, tuple(parts))

    def _product(self, tree: Tree) -> Tree:
        previous = "*"
        while _BINDING.get(self.next.kind) == PRODUCT:
            at = self.place()
            operator = self.advance().text if self.next.kind == "times" else ""
            if not operator and previous == "/":
                raise Misread(at, "a/bc has two readings; write (a/b)*c or a/(b*c)")
            if not operator and self.next.kind == "bars" and self.next.text == "|":
                operator = "|"  # a product with bars around a number is more likely bars paired wrongly
            tree, previous = self.forest.tree("product", operator, at, (tree, self._operand())), operator
        return tree

    def _operand(self) -> Tree:
        """Signs bind less tightly than powers, and powers bind to the right: -2^-x^+ is -(2^(-(x^+)))."""
        waiting: list[tuple[Tree | None, int]] = []  # a minus sign, or the base of a power
        while True:
            while self.next.kind == "sign":
                at = self.place()
                if self.advance().text == "-":
                    waiting.append((None, at))
            tree = self._atom()
            while self.next.kind == "method":
                tree = self._method(tree)
            while self.next.kind == "positive":
                tree = self.forest.tree("positive_part", "", self.place(), (tree,))
                self.advance()
            if self.next.kind != "power":
                break
            waiting.append((tree, self.place()))
            self.advance()
        for base, at in reversed(waiting):
            tree = (
                self.forest.tree("power", "", at, (base, tree)) if base else self.forest.tree("minus", "", at, (tree,))
            )
        return tree

    def _method(self, receiver: Tree) -> Tree:
        at, name = self.place(), self.advance().text
        group = self.forest.tree("group", "(", at, (receiver, *self.plain_atom().parts))
        return self.forest.tree("call", name, at, (group,))

    def _atom(self) -> Tree:
        at = self.place()
        if self.next.kind == "frac":
            self.advance()
            return self.forest.tree("product", "/", at, (self.plain_atom(), self.plain_atom()))
        if self.next.kind == "big" or self.next.text == "!":
            return self._prefixed()
        tree = self.plain_atom()
        if tree.kind == "name" and self.next.kind == "subscript":
            self.advance()
            if self.next.kind != "group":
                raise unreadable("_", self.place())
            return self.forest.tree("entry", tree.text, at, self.advance().parts)
        if tree.kind != "name" or self.next.kind != "group":
            return tree
        if len(self.next.parts) == 1 and name_key(tree.text) in self.defined:
            return self.forest.tree("multiple", tree.text, self.place(), (tree,))
        call = with_loops(self.forest.tree("call", tree.text, at, (self.advance(),)), self.forest)
        while self.next.kind == "group" and self.next.text == "[" and not is_never_indexed(tree.text):
            if call.parts[0].text == "[" or call.kind == "entry":
                earlier = call.parts if call.kind == "entry" else call.parts[0].parts
                call = self.forest.tree("entry", tree.text, at, (*earlier, *self.advance().parts))
            else:
                call = self.forest.tree("output", "", at, (call, *self.advance().parts))
        return call


def _whole_items(row: Row) -> list[Tree]:
    """If each is one token, as in most brackets of a long claim."""
    items, between = row.tokens[::2], row.tokens[1::2]
    if all(token.kind == "comma" for token in between) and all(token.kind in _WHOLE for token in items):
        return [token.parts[0] if token.kind == "recalled" else token for token in items]
    return []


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
