"""The ways in which a line gives a name a value, or defines a function."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from tcheck.reading.calls import keyword_of
from tcheck.reading.cursor import Row
from tcheck.reading.parser import Parser
from tcheck.reading.trees import Tree

Assigns = Callable[[Row, bool], bool]  # tells `t = ...` from an equation; is told whether the name has parameters


class Assignment(NamedTuple):
    names: tuple[Tree, ...]
    value: Tree
    parameters: tuple[Tree, ...] | None = None  # names, or `name = default`
    updates: bool = False


def assignment_in(row: Row, parser: Parser, assigns: Assigns) -> Assignment | None:
    first, *rest = row.tokens[:3]
    if (first.kind, first.text) == ("word", "if"):
        return _conditional(row, parser)
    if first.kind != "name" or not rest:
        return None
    if rest[0].kind == "update":
        return Assignment((first,), _new_value(row, 0, parser), updates=True)
    if rest[0].kind == "comma":
        return _several(row, parser)
    has_parameters = rest[0].kind == "group" and all(p.kind == "name" or keyword_of(p) for p in rest[0].parts)
    sign = rest[has_parameters] if rest[has_parameters:] else first
    lambda_end = 0 if has_parameters else _lambda_end(row)
    if sign.kind != "define" and not (sign.text == "=" and assigns(row, has_parameters or bool(lambda_end))):
        return None
    if lambda_end:
        return Assignment((first,), parser.statement(row, lambda_end), tuple(row.tokens[3 : lambda_end - 1 : 2]))
    return Assignment((first,), parser.statement(row, 2 + has_parameters), rest[0].parts if has_parameters else None)


def _names_at(row: Row, start: int) -> int:
    """Where the names and commas end."""
    kinds = enumerate(token.kind for token in row.tokens[start : start + 200])
    return start + len(list(takewhile(lambda pair: pair[1] == ("name", "comma")[pair[0] % 2], kinds)))


def _lambda_end(row: Row) -> int:
    """Where the body of `f = lambda a, b: ...` starts, or 0."""
    if [token.text for token in row.tokens[2:3]] != ["lambda"]:
        return 0
    end = _names_at(row, 3)
    return end + 1 if end > 3 and [token.text for token in row.tokens[end : end + 1]] == [":"] else 0


def _several(row: Row, parser: Parser) -> Assignment | None:
    """`a, b = b, a`."""
    end = _names_at(row, 0)
    if [token.text for token in row.tokens[end : end + 1]] not in (["="], [":="]):
        return None
    names, values = tuple(row.tokens[:end:2]), parser.statement(row, end + 1)
    is_list = values.kind == "group" and len(values.parts) == len(names)
    return Assignment(names, values) if is_list and all(part.kind != "chain" for part in values.parts) else None


def _new_value(row: Row, start: int, parser: Parser) -> Tree:
    """Of `t = ...` or `t += ...`."""
    (name, sign), value = row.tokens[start : start + 2], parser.statement(row, start + 2)
    if sign.kind != "update":
        return value
    kind, text = ("sum", (sign.text,)) if sign.text in "+-" else ("product", sign.text)
    return parser.forest.tree(kind, text, row.places[start + 1], (name, value))


def _conditional(row: Row, parser: Parser) -> Assignment | None:
    """`if (t < 0) t = 0` and `if t < 0: t = 0`."""
    texts = [token.text for token in row.tokens]
    if "then" in texts:
        return None
    in_c = row.tokens[1].kind == "group" and row.tokens[2].kind == "name"
    start = 2 if in_c else texts.index(":") + 1 if ":" in texts else len(texts)
    name, sign = (*row.tokens[start : start + 2], None, None)[:2]
    if not name or not sign or name.kind != "name" or not (sign.kind == "update" or sign.text == "="):
        return None
    condition = parser.statement(row.until(start - (not in_c)), 1)
    value = parser.forest.tree("choice", "", row.places[0], (condition, _new_value(row, start, parser), name))
    return Assignment((name,), value, updates=True)
