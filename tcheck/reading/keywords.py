"""Words and signs that are keywords only where a name or a bar could not stand, so that they stay free as names."""

import re

from tcheck.reading.cursor import Row

_BETWEEN = dict.fromkeys(["and", "or", "xor", "implies", "iff"], "logic")
_BETWEEN |= dict.fromkeys(["if", "then", "else", "for", "in"], "word")
_QUANTIFIERS = {"all": "all", "each": "all", "every": "all", "any": "all", "some": "some"}
_ASSIGNMENT = r"[ ]*\w+[ ]*[-+*/]?=[^=]"
_BEFORE = {
    "not": ("not", re.compile(r"[ ]*\(|[ ]+[\w\\]|[ ]+[-.|]\S")),
    "if": ("word", re.compile(rf"[ ]*(?:\(|[ ][^-+*/=<> ]|[ ]-\w).*\sthen\b|(?:[ ]*\(.*\)|[ ].*:){_ASSIGNMENT}")),
    "for": ("word", re.compile(r"[ ]+(?:all|each|every|any|some)\b")),
}
_DECLARATIONS = frozenset(["const", "let", "var", "val", "auto", "float", "double", "def"])
_DECLARED = re.compile(r"[ ]+(?:\w+[ ]+)?\w+[ ]*(?:=(?!=)|\(.*\)[ ]*(?:->[ \w.]*)?[:{])")
_TYPED = re.compile(r"[ ]+\w+[ ]*[,)]")
_ASSERTED = re.compile(r"\(|[ ]+[\w(]")
_CONDITIONS = frozenset(["chain", "logic", "not"])
_LONE_BAR = re.compile(r"(?<!\|)\|(?!\|)")


def keyword(word: str, after_operand: bool, text: str, end: int) -> str | None:
    """The kind of token that the word is here, unless it is a name."""
    if after_operand:
        return _BETWEEN.get(word.lower() if word in ("AND", "OR") else word)
    return _BEFORE[word][0] if word in _BEFORE and _BEFORE[word][1].match(text, end) else None


def quantifier(word: str, row: Row) -> str | None:
    """What `for` and this word after it are together."""
    return _QUANTIFIERS.get(word) if row.last == "word" and row.tokens[-1].text == "for" else None


def is_filler(word: str, row: Row, text: str, end: int) -> bool:
    """`float` in a declaration, `assert` before a claim, or `if` in a row of cases."""
    if row.last == "column":
        return word in ("if", "for", "when")
    if row.opener:
        return word in ("float", "double") and row.last in ("", "comma") and bool(_TYPED.match(text, end))
    follows = _ASSERTED if word == "assert" else _DECLARED if word in _DECLARATIONS else None
    return not row.tokens and follows is not None and bool(follows.match(text, end))


def bars_for_or(row: Row, text: str, start: int) -> int:
    """How many bars, after an operand, make an `or` here; 0 if they belong to an absolute value."""
    last = row.tokens[-1]
    after_condition = last.kind == "group" and last.parts[0].kind in _CONDITIONS
    if not text.startswith("||", start):
        return int(after_condition and bool(re.compile(r"\|[ ]*~?\([^()]*[<>=]").match(text, start)))
    spaced = text[start - 1 : start + 3] == " || "
    return 2 * (spaced or after_condition or not _LONE_BAR.search(text, max(start - 200, 0), start + 200))


def ends_a_header(row: Row) -> bool:
    """`if (x < 0)`, which a statement follows."""
    return len(row.tokens) == 2 and (row.tokens[0].kind, row.tokens[0].text, row.last) == ("word", "if", "group")
