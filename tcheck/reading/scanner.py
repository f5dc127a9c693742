"""Cuts a text into statements, and has each bracket parsed as it closes, so that nesting needs no recursion.

What a grammar cannot settle is settled here: which bars open, where a product has no sign, and where a
statement ends.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from tcheck.common.errors import MOST_NESTING, InputError, Misread, shortened
from tcheck.reading import keywords, literals, tokens
from tcheck.reading.cursor import Row
from tcheck.reading.functions import is_function
from tcheck.reading.juxtaposition import juxtapose
from tcheck.reading.layout import LOOSE, NONE, THIN, WIDE, WIDTHS, Layout
from tcheck.reading.marks import Marks
from tcheck.reading.names import name_key, vector_of
from tcheck.reading.parser import Parser
from tcheck.reading.recalling import Recalling
from tcheck.reading.trees import Forest, Tree

LOOK_EVERY = 20_000  # characters between looks at the clock

_CLOSERS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", "|": "|", r"\lvert": "|", "cases": "cases"}
_ENDS = frozenset(["name", "symbol", "number", "group", "bars", "positive", "dots"])
_STARTS = frozenset(["name", "symbol", "number", "open", "frac", "big"])
_OPERATORS = frozenset(["sign", "times", "power", "relation", "define", "update", "logic", "word", "not"])
_LAYOUT = frozenset(["space", "comment", "newline", "ampersand", "tilde", "dollar", "begin", "end"])
_LIST = re.compile(r"\s*(?:\[|[\w.]*(?:array|tensor|sorted)\()")
_MACRO = re.compile(r"#define[ ]+(\w+(?=\()|[A-Z_]\w*)")


class Scanner:
    """`defined` holds the keys of the defined names; `suspects` gathers names that a literal could hide."""

    def __init__(self, text: str, defined: set[str], look: Callable[[], None]) -> None:
        self.text, self.defined, self.look = text, defined, look
        self.suspects: dict[str, Misread] = {}
        self.forest = Forest()
        self.parser = Parser(self.forest, defined, look)
        self.layout = Layout(text)
        self.marks = Marks(text)
        self.row = Row()
        self._outer: list[Row] = []  # the rows around the open brackets
        self._tokens: dict[tuple[str, str], Tree] = {}
        self._recalling = Recalling(text, self.forest)
        self._joined: Misread | None = None  # a literal such as 0.5f, which beside 0.5g may be a product too
        self._has_coefficients = False
        self._has_decimal_commas = cache(lambda: bool(re.search("[0-9],[0-9]", text)))
        self._side_condition_end = -1
        self._gap = NONE
        self._end = 0  # of the last token

    def lines(self) -> Iterator[Row]:
        """Lines, joined while a bracket is open or an operator waits for its operand."""
        text, offset, next_look = self.text, 0, LOOK_EVERY
        while match := tokens.frac_argument_at(text, offset) if self.row.owed else tokens.PLAIN.match(text, offset):
            outside = self.marks.possible and not self._outer
            if outside and not self.row.tokens and (found := self.marks.at(offset)):
                roles, start, offset = found
                yield from [self._mark(role, start, offset) for role in roles]
                continue
            alternative = match.lastgroup or ""
            start = match.start(alternative)
            if alternative in ("latex", "low_command"):
                match = tokens.latex_at(text, start) or match
                alternative = match.lastgroup or ""
            if start > offset:
                self._gap = max(self._gap, THIN if start - offset == 1 and text[offset] != "\t" else LOOSE)
            offset = match.end()
            if offset > next_look:
                next_look += LOOK_EVERY
                self.look()
            token = self._tokens.get((alternative, match[alternative])) or self._token(alternative, match, start)
            if outside and self.row.tokens and self.marks.ends(self.row, token):
                offset = start
                yield self._finished_line()
            elif self.row.opener == "cases" and (token.kind == "ampersand" or token.text.startswith("\\\\")):
                self.row.add(self.forest.tree("column" if token.kind == "ampersand" else "row", "", start), start)
            elif token.text == ";" and not self._outer and self.row.tokens:
                self.row.add(token, start)
                self._end = offset
                yield self._finished_line()
            elif token.kind not in _LAYOUT:
                offset = self._end = self._take(token, start, offset)
                self._gap = NONE
            elif token.kind != "newline":
                self._lay_out(token, start)
            elif self._ends_line(token, start):
                yield self._finished_line()
                self.row.aligned = self.layout.wraps(token.text)
        if self._outer:
            raise Misread(self.row.start, f"this bracket is never closed; add {_CLOSERS[self.row.opener]}")
        self.layout.finish()
        if self._joined and self._has_coefficients:
            raise self._joined
        if self.row.tokens:
            yield self._finished_line()

    def _token(self, alternative: str, match: re.Match[str], start: int) -> Tree:
        spelling = match[alternative]
        token = self.forest.tree(*tokens.classified(alternative, spelling, start), start)
        if alternative == "number" and (name := literals.name_inside(spelling)):
            self._suspect(name, spelling, start)
        if token.kind == "name" and (vector := vector_of(token.text)):
            reason = f"{token.text} is an entry of a vector, so {vector} is no number; write each entry out"
            self.suspects.setdefault(vector, Misread(start, reason))
        if token.kind != "comment":
            self._tokens[alternative, spelling] = token
        return token

    def _suspect(self, name: str, literal: str, start: int) -> None:
        reason = f"{shortened(literal)} may be a number or hold the name {name}; write it out, with * for a product"
        self.suspects.setdefault(name, Misread(start, reason))

    def _mark(self, role: str, start: int, end: int) -> Row:
        self.row.add(self.forest.tree("mark", role, start), start)
        self._end = end
        return self._finished_line()

    def _finished_line(self) -> Row:
        line, self.row = self.row, Row()
        line.end = self._end
        return line

    def _ends_line(self, token: Tree, start: int) -> bool:
        if self._outer and token.text[0] == "\\" and not self.layout.environments:
            raise Misread(start, "inside brackets this starts another row; write commas between arguments")
        self._gap = WIDE
        return bool(self.row.tokens) and not self._outer and self.row.last not in _OPERATORS

    def _lay_out(self, token: Tree, start: int) -> None:
        last, width = self.row.last, NONE
        match token.kind:
            case "comment" if (macro := _MACRO.match(token.text)) and self.text.count(macro[1]) > 1:
                raise Misread(start, "a macro replaces text, and is no function; write f(a, b) := ... or NAME := ...")
            case "space":
                width = WIDTHS[token.text]
            case "tilde" if last not in _ENDS and self.layout.negates(start):
                self.row.add(self.forest.tree("not", "!", start), start)
            case "tilde":
                width = self.layout.tilde(start, last in _ENDS)
            case "dollar" if token.text == "$}":
                if self.row.opener != "cases":
                    raise tokens.unreadable(token.text, start)
            case "dollar":
                self.row.aligned = self.row.aligned and bool(self.row.tokens)
                width = self.layout.dollar(start, last in _OPERATORS, bool(self._outer))
            case "begin" | "end":
                self.row.aligned = self.row.aligned and bool(self.row.tokens)
                width = self.layout.environment(token, start, bool(self._outer or self.row.tokens))
            case "ampersand" if self.layout.aligns(token.text, start, last):
                width = WIDE
                self.row.aligned = self.row.aligned or not self.row.tokens
            case "ampersand":
                self.row.add(self.forest.tree("logic", "and", start), start)
        self._gap = max(self._gap, width)

    def _take(self, token: Tree, start: int, end: int) -> int:
        """Add a token to the row, and return where to read on."""
        row, kind = self.row, token.kind
        if kind == "name" and not row.owed:
            if keywords.is_filler(token.text, row, self.text, end):
                return end
            if quantifier := keywords.quantifier(token.text, row):
                row.tokens[-1] = self.forest.tree("word", quantifier, start)
                return end
            if special := keywords.keyword(token.text, row.last in _ENDS, self.text, end):
                kind, word, end = special
                token = self.forest.tree(kind, word, start)
        elif start == self._side_condition_end or (kind == "comma" and keywords.is_pause(row, self.text, end)):
            return end
        elif self._gap and row.last in _ENDS and (close := keywords.side_condition_ends(row, self.text, start)):
            if self._gap > THIN:
                token, kind, self._side_condition_end = self.forest.tree("word", "for", start), "word", close
            elif row.last != "name" or not is_function(row.tokens[-1].text):
                raise Misread(start, "this bracket may be a side condition or a factor; write `for` or * before it")
        elif token.text == ";" and row.opener == "(":
            token, kind = self._separator(start), "comma"
        elif token.text == "=" and not (self._end or row.opener) and self.text[end : end + 1].isupper():
            return end  # a spreadsheet's formula starts so
        if (
            kind == "bar"
            and row.last in _ENDS
            and row.opener != "|"
            and (bars := keywords.bars_for_or(row, self.text, start))
        ):
            token, kind, end = self.forest.tree("logic", "or", start), "logic", start + bars
        if kind == "bar":
            kind = "close" if self._bar_closes(end) else "open"
        if row.owed:
            if kind not in ("name", "number") and token.text != "{":
                raise Misread(start, "write a fraction as \\frac{above}{below}")
            row.owed -= 1
        elif row.last in _ENDS:
            if kind in _STARTS and self._joins_literal(token, start):
                return end
            elif kind in _STARTS and row.last != "dots":
                juxtapose(row, token, start, self._gap, self.text)
            elif kind == "sign" and self._sets_apart(end):
                row.seams.append(len(row.tokens))
            elif kind == "define" and not _LIST.match(self.text, end):
                self.defined.add(name_key(row.tokens[-1].text))
            elif token.text == "^" and self.layout.is_code(start):
                raise Misread(start, "in code ^ is a bit operation; write ** for a power")
        elif kind == "name" and token.text.lower() == "assume" and not (row.tokens or self._outer):
            token = self.forest.tree("assume", "", start)
        if token.text in ("==", "!="):
            keywords.refuse_bits_beside_equation(row, self.text, start, end)
        if kind == "open":
            return self._open(token, start, end)
        if kind == "close":
            self._close(token, start, end)
        else:
            row.add(token, start)
            row.owed = 2 if kind == "frac" else row.owed
        return self._past_known_arguments(end) if kind == "comma" else end

    def _separator(self, start: int) -> Tree:
        """Where semicolons part the arguments, a comma is a decimal point."""
        if self._has_decimal_commas():
            raise Misread(start, "beside semicolons, a comma may be a decimal point; write decimals with a point")
        return self.forest.tree("comma", ",", start)

    def _open(self, token: Tree, start: int, end: int) -> int:
        if len(self._outer) >= MOST_NESTING:
            reason = f"brackets may be at most {MOST_NESTING} deep; name inner parts with NAME := expression"
            raise Misread(start, reason)
        known, close = self._recalling.bracket_at(start) if self._may_recall() else (None, 0)
        if known:
            self.row.add(known, start)
            return close
        self._outer.append(self.row)
        self.row = Row(token.text, start, close)
        return self._past_known_arguments(end)

    def _may_recall(self) -> bool:
        """What is recalled brings brackets that are not counted."""
        return len(self._outer) < MOST_NESTING // 2

    def _past_known_arguments(self, offset: int) -> int:
        if self.row.opener != "(" or not self._may_recall():
            return offset
        return self._recalling.add_arguments(self.row, offset)

    def _close(self, token: Tree, start: int, end: int) -> None:
        inner = self.row
        if not self._outer:
            raise Misread(start, "this bracket closes nothing; remove it or open it")
        if inner.opener + token.text in ("[)", "(]") and self._outer[-1].last == "word":
            inner.opener += token.text
        elif _CLOSERS[inner.opener] != token.text:
            raise Misread(start, f"this does not match the open bracket; write {_CLOSERS[inner.opener]}")
        recallable, inner.end = inner.end == end, start
        bracket = self.parser.bracket(inner, self.text)
        if recallable:
            self._recalling.keep_bracket(bracket, inner.start, end)
        self._recalling.keep_arguments(inner, bracket)
        self.row = self._outer.pop()
        self.row.add(bracket, inner.start)

    def _bar_closes(self, end: int) -> bool:
        if self.row.last not in _ENDS or self.row.opener != "|":
            return False
        # In |x - 2|y|| the second bar opens: closing it would multiply |x - 2| by y.
        return not (self.row.last == "number" and self.text[end : end + 1].isalpha())

    def _sets_apart(self, sign_end: int) -> bool:
        """Whether the gap before a sign may mean that another formula starts with it."""
        hugs_its_operand = self.text[sign_end : sign_end + 1] not in (" ", "\\", "~")
        return (self._gap == WIDE and not self._outer) or (self._gap >= LOOSE and hugs_its_operand)

    def _joins_literal(self, token: Tree, start: int) -> bool:
        row = self.row
        if row.last != "number" or token.kind != "name" or self._gap or row.ends_fraction():
            return False
        number, at = row.tokens[-1].text, row.places[-1]
        try:
            literal = literals.joined(number, self.text[start : start + len(token.text)])
        except InputError as error:
            raise Misread(at, str(error)) from None
        if literal is None:
            self._has_coefficients = True
        else:
            self._suspect(token.text, number + token.text, at)
            self._joined = self._joined or self.suspects[token.text]
            row.tokens[-1] = self.forest.tree("number", literal, at)
        return literal is not None
