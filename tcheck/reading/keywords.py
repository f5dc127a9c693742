"""Words and signs that are keywords only where a name or a bar could not stand, so that they stay free as names."""

import re

from tcheck.common.errors import Misread
from tcheck.reading.cursor import Row
from tcheck.reading.trees import Tree

_BETWEEN = dict.fromkeys(["and", "or", "xor", "implies", "iff"], "logic")
_BETWEEN |= dict.fromkeys(["if", "then", "else", "for", "in"], "word")
_SYNONYMS = {"AND": "and", "OR": "or", "when": "if", "whenever": "if", "where": "if"}
_THEN = r"[ ]+then[ ]+(?![-+*/=<>] )"
_CONDITION_FOLLOWS = r"(?:[ ]|\\q?quad|\\[ ;])*(?:\\text\{[ ]*)?(?:if|when|where)[ }](?!.*\bthen\b)"
_AN_OPERAND = r"\s*(?!\\[lg][et])[\w(\[{\\|]|[ ]-\w"
_A_NAME = r"[ ]+(?!in\b)[^\W\d]"
_QUANTIFIERS = {"all": "all", "each": "all", "every": "all", "any": "all", "some": "some"}
_BEFORE = {
    "not": ("not", r"[ ]*\(|[ ]+[\w\\]|[ ]+[-.|]\S"),
    "if": ("word", r"[ ]*(?:\(|[ ][^-+*/=<> ]|[ ]-\w).*\sthen\b"),
    "If": ("word", r"[ ].*\sthen\b"),
    "for": ("word", r"[ ]+(?:all|each|every|any|some)\b"),
}
_DECLARATIONS = frozenset(["const", "let", "Let", "var", "val", "auto", "float", "double", "bool"])
_DECLARED = r"[ ]+(?:\w+[ ]+)?\w+(?:\([\w, ]+\))?[ ]*:?=(?!=)"
_TYPED = r"[ ]+(?:float |double )?\w+[ ]*[,)]"
_ASSERTED = r"\(|[ ]+[\w(]"
_CONDITIONS = frozenset(["chain", "logic", "not"])
_SIDE_CONDITION = (
    r"\((?=[^()]*(?:[<>=≤≥∈]|\\(?:[lgn]eq?|[lg]t|in)(?![a-z])))"
    r"(?![^()]*(?:\?|\bif\b))[^()]*\)(?=[ .,;$]*(?:\\\]|#|\n|\Z))"
)
_BIT = r"&(?!&)|\|(?!\|)"
_BIT_AFTER = rf"[ ]*\((?:[^()]|\([^()]*\))*\)[ ]*(?:{_BIT})[ ]*~?\("
_LONE_BAR = r"(?<!\|)\|(?!\|)"


def _matches(pattern: str, text: str, offset: int) -> re.Match[str] | None:
    return re.compile(pattern).match(text, offset)  # compiled when first needed, as most claims need none


def keyword(word: str, after_operand: bool, text: str, end: int) -> tuple[str, str, int] | None:
    """The kind, the text and the end of the token that the word is here, unless it is a name."""
    if not after_operand:
        kind, follows = _BEFORE.get(word, ("", ""))
        return (kind, word.lower(), end) if kind and _matches(follows, text, end) else None
    if word == "not" and text.startswith(" in ", end):
        return "word", "not in", end + len(" in")
    if word in ("in", "when", "where") and not _matches(_AN_OPERAND, text, end):  # as in 2in <= out
        return None
    if word == "where" and text.startswith("(", end):
        return None
    plain = _SYNONYMS.get(word, word)
    return (_BETWEEN[plain], plain, end) if plain in _BETWEEN else None


def is_pause(row: Row, text: str, end: int) -> bool:
    """Whether a comma only stands before a word of the sentence."""
    return bool(_matches(_THEN, text, end) or (not row.opener and _matches(_CONDITION_FOLLOWS, text, end)))


def quantifier(word: str, row: Row) -> str | None:
    """What `for` and this word after it are together."""
    return _QUANTIFIERS.get(word) if row.last == "word" and row.tokens[-1].text == "for" else None


def is_filler(word: str, row: Row, text: str, end: int) -> bool:
    """`float` in a declaration, `assert` before a claim, `real` after `for all`, or `if` in a row of cases."""
    if row.last == "column":
        return word in ("if", "for", "when")
    if row.last == "word" and row.tokens[-1].text == "all":
        return word in ("real", "reals", "number", "numbers") and bool(_matches(_A_NAME, text, end))
    if row.opener:
        return word in ("float", "double", "const") and row.last in ("", "comma") and bool(_matches(_TYPED, text, end))
    follows = _ASSERTED if word == "assert" else _DECLARED if word in _DECLARATIONS else None
    return not row.tokens and follows is not None and bool(_matches(follows, text, end))


def bars_for_or(row: Row, text: str, start: int) -> int:
    """How many bars, after an operand, make an `or` here; 0 if they belong to an absolute value."""
    last = row.tokens[-1]
    after_condition = _is_condition(last)
    if not text.startswith("||", start):
        return int(after_condition and bool(_matches(r"\|[ ]*~?\([^()]*[<>=]", text, start)))
    spaced = text[start - 1 : start + 3] == " || "
    return 2 * (spaced or after_condition or not re.compile(_LONE_BAR).search(text, max(start - 200, 0), start + 200))


def refuse_bits_beside_equation(row: Row, text: str, start: int, end: int) -> None:
    """In (x > 0) & (y > 0) == c, the & binds first in Python and last in C."""
    if not row.tokens or not _is_condition(row.tokens[-1]):
        return
    joined_before = row.tokens[-2:-1] and row.tokens[-2].kind == "logic" and _matches(_BIT, text, row.places[-2])
    if joined_before or _matches(_BIT_AFTER, text, end):
        raise Misread(start, "a single & or | binds more tightly than this in Python, and less in C; add brackets")


def _is_condition(token: Tree) -> bool:
    return token.kind == "group" and any(part.kind in _CONDITIONS for part in token.parts[:1])


def side_condition_ends(row: Row, text: str, start: int) -> int:
    """Where the bracket closes in `|x| = x  (x >= 0)`, or 0 if what opens here is no such thing."""
    match = not row.opener and text[start] == "(" and _matches(_SIDE_CONDITION, text, start)
    return match.end() - 1 if match and any(token.kind == "relation" for token in row.tokens) else 0
