"""Long identities say the same few things many times. A short bracket or argument is parsed only once."""

import re

from tcheck.reading.cursor import Row
from tcheck.reading.trees import Forest, Tree

LONGEST = 200  # characters

_INSIDE = r"[^()\n#&~$^]"
_BRACKET = rf"\((?:{_INSIDE}++|\((?:{_INSIDE}++|\({_INSIDE}*+\))*+\))*+\)"
_SHORT_BRACKET = re.compile(_BRACKET)
_ARGUMENT = re.compile(rf" ?((?:[\w .+*/-]++|{_BRACKET})++)[,)]")
_ARITHMETIC = frozenset(["name", "number", "sign", "times", "group", "comma", "recalled"])


class Recalling:
    def __init__(self, text: str, forest: Forest) -> None:
        self.text, self.forest = text, forest
        self._brackets: dict[str, Tree] = {}
        self._arguments: dict[str, Tree] = {}
        self._comma = forest.tree("comma", ",", 0)

    def bracket_at(self, start: int) -> tuple[Tree | None, int]:
        """The bracket if it is known, and its end; or 0 for a bracket that is too long to keep."""
        short = _SHORT_BRACKET.match(self.text, start, start + LONGEST)
        return (self._brackets.get(short[0]), short.end()) if short else (None, 0)

    def keep_bracket(self, bracket: Tree, start: int, end: int) -> None:
        self._brackets[self.text[start:end]] = bracket

    def add_arguments(self, row: Row, offset: int) -> int:
        """Add those that follow and are known, and return where to read on."""
        while (match := _ARGUMENT.match(self.text, offset, offset + LONGEST)) and match[1] in self._arguments:
            row.add(self._arguments[match[1]], match.start(1))
            if self.text[match.end(1)] == ")":
                return match.end(1)
            row.add(self._comma, match.end(1))
            offset = match.end()
        return offset

    def keep_arguments(self, row: Row, bracket: Tree) -> None:
        if row.opener != "(" or not _ARITHMETIC.issuperset([token.kind for token in row.tokens]):
            return
        commas = [position for position, token in enumerate(row.tokens) if token.kind == "comma"]
        ends = [*map(row.places.__getitem__, commas), row.end]
        for part, first, end in zip(bracket.parts, [0, *[position + 1 for position in commas]], ends):
            start = row.places[first]
            if row.tokens[first].kind != "recalled" and end - start < LONGEST:
                is_a_token = part is row.tokens[first]
                whole = part if is_a_token else self.forest.tree("recalled", "", start, (part,))
                self._arguments[self.text[start:end]] = whole
