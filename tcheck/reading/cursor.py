"""A row of tokens, and the parser's place in it."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable

from tcheck.common.errors import Misread
from tcheck.reading.trees import Forest, Tree

LOOK_EVERY = 10_000  # operands between looks at the clock

# How tightly an operator binds.
CHOICE, IFF, IMPLIES, OR, AND, CHAIN, SUM, PRODUCT, OPERAND = range(9)
ATOMS = frozenset(["name", "symbol", "number", "group", "bars", "dots", "recalled"])
END = Tree("end", "", 0)
UNEXPECTED = {
    "end": "the statement stops here; add the number, name or bracket it lacks",
    "comma": "a comma only separates a function's arguments, as in max(x, y, z); write decimals with a point, and "
    "one statement a line",
    "relation": "a relation needs an expression on each side",
    "define": "write a definition as NAME := expression or f(a, b) := expression, on a line of its own",
    "word": "this word is out of place; write a if c else b, c ? a : b, or x[i] for i in 1:n",
    "update": "this changes a name that was assigned above, on a line of its own",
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

    def unpunctuated(self) -> "Row":
        """Without the punctuation of the sentence that the formula stood in."""
        if len(self.tokens) > 1 and self.tokens[-1].kind in ("stop", "comma"):
            self.tokens.pop()
        return self

    def ends_fraction(self) -> bool:
        return len(self.tokens) > 2 and self.tokens[-3].kind == "frac"

    def ends_call(self) -> bool:
        return len(self.tokens) > 1 and self.tokens[-2].kind == "name"


class Cursor(ABC):
    def __init__(self, forest: Forest, look: Callable[[], None]) -> None:
        self.forest, self.look = forest, look
        self.row = Row()
        self.position = 0
        self.next = END

    @abstractmethod
    def expression(self, loosest: int) -> Tree:
        """As much as binds at least this tightly."""

    def start(self, row: Row, position: int) -> None:
        self.row, self.position = row, position - 1
        self.advance()

    def advance(self) -> Tree:
        taken = self.next
        self.position += 1
        self.next = self.row.tokens[self.position] if self.position < len(self.row.tokens) else END
        if self.position % LOOK_EVERY == LOOK_EVERY - 1:
            self.look()
        return taken

    def ahead(self, steps: int) -> Tree:
        return self.row.tokens[self.position + steps] if self.position + steps < len(self.row.tokens) else END

    def is_at(self, *words: str) -> bool:
        return self.next.kind == "word" and self.next.text in words

    def takes(self, word: str) -> bool:
        return self.is_at(word) and bool(self.advance())

    def skips(self, kind: str) -> bool:
        return self.next.kind == kind and bool(self.advance())

    def plain_atom(self) -> Tree:
        if self.next.kind not in ATOMS:
            raise self.unexpected()
        return self.advance().parts[0] if self.next.kind == "recalled" else self.advance()

    def place(self) -> int:
        return self.row.end if self.next is END else self.row.places[self.position]

    def unexpected(self) -> Misread:
        return Misread(self.place(), UNEXPECTED.get(self.next.kind, "a number, a name or a bracket should come here"))
