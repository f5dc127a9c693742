"""Joins lines into statements, and tells definitions and assumptions from claims."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from tcheck.common.errors import Misread
from tcheck.reading.assignments import Assigns, assignment_in
from tcheck.reading.blocks import Blocks, indentation
from tcheck.reading.code_meanings import is_typed, refuse_what_c_reads_otherwise
from tcheck.reading.cursor import Row
from tcheck.reading.names import name_key
from tcheck.reading.scanner import Scanner
from tcheck.reading.subscripts import subscript_of, uses_of
from tcheck.reading.tokens import LINE_ENDS
from tcheck.reading.trees import Tree

_CONTINUING = ("times", "power", "relation", "define", "logic", "word")


class Statement(NamedTuple):
    tree: Tree
    words: str  # as typed, on one line
    start: int
    end: int
    assumed: bool = False
    defines: tuple[Tree, ...] = ()  # the names
    parameters: tuple[Tree, ...] | None = None  # of a function
    updates: bool = False  # whether the names may have values already


def statements(scanner: Scanner, expressions: bool, assigns: Assigns = lambda *_: False) -> Iterator[Statement]:
    """With `expressions`, a line needs no relation to stand alone. `assigns` tells an assignment from an equation."""
    blocks = Blocks(_joined(scanner, expressions), scanner.parser, scanner.text)
    while row := blocks.next:
        start = row.places[0]
        if row.last == "mark":
            found = blocks.definition()
            yield Statement(found.value, "", start, blocks.end, False, found.names, found.parameters, found.updates)
        else:
            blocks.advance()
            yield _statement(row, scanner, assigns if blocks.next else lambda *_: False)


def _joined(scanner: Scanner, expressions: bool) -> Iterator[Row]:
    row = None
    for line in scanner.lines():
        is_open = row and row.last != "mark" and row.tokens[-1].text != ";"
        if row and is_open and _continues(line, row, scanner.text, expressions):
            if scanner.marks.has_colons and indentation(scanner.text, row.places[0]):
                raise Misread(line.places[0], "Python would not join this line to the one above; put both in brackets")
            row.extend(line)
            continue
        if row:
            yield row
        row = line
    if row:
        yield row


def _continues(line: Row, above: Row, text: str, expressions: bool) -> bool:
    first, start = line.tokens[0], line.places[0]
    if first.kind != "sign":
        return first.kind in _CONTINUING and first.text not in ("for", "all", "some", "if")
    spaced = text[start + 1 : start + 2] == " "
    if any(token.kind == "relation" for token in line.tokens):
        if first.text == "+" or line.aligned or indentation(text, start) > indentation(text, above.places[0]) + 1:
            raise Misread(start, "this line may continue the one above; to join them, end that one with the sign")
        return False
    if not expressions or first.text == "+" or line.aligned or text[start - 1] in " \t":
        return True
    if spaced:
        reason = "this line may continue the one above; indent it to join them, or put it in brackets to keep it apart"
        raise Misread(start, reason)
    return False


def _statement(row: Row, scanner: Scanner, assigns: Assigns) -> Statement:
    start = row.places[0]
    words = words_between(scanner.text, start, row.end)
    if row.unpunctuated().tokens[0].kind == "assume":
        return Statement(scanner.parser.statement(row, 1), words, start, row.end, assumed=True)
    if found := assignment_in(row, scanner.parser, assigns):
        if is_typed(words):
            refuse_what_c_reads_otherwise(found.value, typed=True)
        return Statement(found.value, words, start, row.end, False, found.names, found.parameters, found.updates)
    return Statement(scanner.parser.statement(row, 0), words, start, row.end)


def as_assumed_of_entries(statement: Statement, letters: Container[str]) -> Statement:
    """`d_i := |x_i - y_i|` says what each entry of d is. Any other statement stays as it is."""
    if len(statement.defines) != 1 or statement.parameters is not None or statement.updates:
        return statement
    (name,), value = statement.defines, statement.tree
    stem, marks = subscript_of(name.text) or ("", [""])
    uses = uses_of(marks[0], value) if marks[0] in letters and not marks[1:] else set()
    if not uses or name_key(stem) in {use.stem for use in uses}:
        return statement
    equation = Tree("chain", ("==",), name.at, (name, value))
    return Statement(equation, f"assume {statement.words.replace(':=', '=')}", statement.start, statement.end, True)


def words_between(text: str, start: int, end: int) -> str:
    """The lines that hold a statement, as one line. A row of a LaTeX environment counts as a line."""
    window = max(0, start - 200)  # only layout stands before a statement on its line
    before = re.split(rf"[{LINE_ENDS}]|\\\\|(?<!\\);", text[window:start])[-1]
    after = re.split(rf"[{LINE_ENDS}]|\\\\", text[end : end + 200])[0] * (text[end - 1] != ";")
    lines = before + text[start:end] + after
    return " ".join(re.sub(rf'(Symbol\("(?:[^"\\]|\\.)*"\))|#[^{LINE_ENDS}]*|\ufeff|\\$', r"\1", lines).split())
