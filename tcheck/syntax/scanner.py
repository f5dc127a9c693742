"""Cuts a text into statements of tokens.

What a grammar cannot settle is settled here: which bars open, where a product has no sign, and where a
statement ends.
"""

import re
from collections.abc import Iterator

from tcheck.syntax.dots import without_dots
from tcheck.syntax.errors import MOST_DIGITS, MOST_NESTING, Misread, shortened
from tcheck.syntax.numbers import DECIMAL, TOO_LONG
from tcheck.syntax.spelling import CLOSE_BAR, FRAC, GAP, OPEN_BAR, plain_name
from tcheck.syntax.tokens import Token, token_at

FUNCTION = re.compile(r"(max|min|maximum|minimum|abs|relu|clip|clamp)|(max|min)([0-9]+)", re.IGNORECASE)
LONGEST_RECALLED = 200  # characters of an argument
FRACTIONS = "¼-¾⅐-⅞"

_LETTER = rf"[^\W\d_²³¹⁰-₟ʰ-˿ᴬ-ᶿ{FRACTIONS}]"
_WORD = rf"{_LETTER}(?:{_LETTER}|[0-9\u0300-\u036f])*"
_SUBSCRIPT = rf"[ ]*_[ ]*(?:[0-9]+|{_WORD}|\{{[ ]*\w+[ ]*(?:,[ ]*\w+[ ]*)*\}})|[₀-₉]+"
_TOKEN = re.compile(
    rf"[^\S\n]*(?:(?P<NAME>_*{_WORD}'*(?:{_SUBSCRIPT})*'*)|(?P<NUMBER>{DECIMAL}|[{FRACTIONS}])"
    r"|(?P<POSITIVE>[\^_][ ]*(?:\+|\{[ ]*\+[ ]*\})|[⁺₊])|(?P<OTHER>\.\.\.?|\*\*|[=<>:!]=|=[<>]|\S|\n))"
)
_FRAC_ARGUMENT = re.compile(rf"\s*(?:(?P<NAME>{_LETTER})|(?P<NUMBER>[0-9])|(?P<OTHER>\S))")
_NUMBERED = re.compile(r"\(\s*[0-9.]+\s*\)")
_ARGUMENT = re.compile(r"(?:[^(),\n]++|\((?:[^()\n]++|\((?:[^()\n]++|\([^()\n]*+\))*+\))*+\))++(?=[,)])")

_KINDS = {
    sign: kind
    for kind, signs in {
        "SIGN": "+ -",
        "TIMES": "* /",
        "POWER": "^ **",
        "RELATION": "= == < <= > >= ≤ ≥",
        "OPEN": "( [ {",
        "CLOSE": ") ] }",
        "COMMA": ",",
        "DEFINE": ":= ≔",
        "DOTS": "... .. …",
        "STOP": ". ;",
        "FRAC": FRAC,
        "BAR": "|",
        "OPEN_BAR": OPEN_BAR,
        "CLOSE_BAR": CLOSE_BAR,
    }.items()
    for sign in signs.split()
}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|", OPEN_BAR: "|"}
_ENDS = frozenset(["NAME", "NUMBER", "CLOSE", "CLOSE_BAR", "POSITIVE"])
_STARTS = frozenset(["NAME", "NUMBER", "FUNCTION", "OPEN", "OPEN_BAR", "FRAC"])
_NESTING = frozenset(["OPEN", "OPEN_BAR", "CLOSE", "CLOSE_BAR", "FRAC"])
_OPERATORS = frozenset(["SIGN", "TIMES", "POWER", "RELATION", "DEFINE"])
_ADVICE = {
    "!= ≠": "a claim cannot say 'not equal'; state the equation to get a point where it fails",
    "=> =<": "write >= or <=; for an implication, state its premise with `assume`",
    "² ³": "a power of a variable is not piecewise linear",
    "⊕ ⊗ ⊙": "tropical signs have two conventions; write max, min and +",
    "∨ ∧": "write max(a, b) or min(a, b); put conditions on lines of their own",
    "⁻": "the negative part has two sign conventions; write relu(-x) or min(x, 0)",
    "∞": "only finite numbers are allowed",
    "_": "a subscript must be a number or a word, as in x_1 or x_{low}",
    "%": "write a percentage as a decimal, and start a comment with #",
}


def statements(text: str) -> list[list[Token]]:
    """The statements of a text in plain spelling."""
    if long := re.search(rf"(?<![\w.])[0-9.]{{{MOST_DIGITS + 2}}}", text):  # at once, wherever in a long text
        raise Misread(long.start(), TOO_LONG)
    found: list[list[Token]] = []
    for line in _Scanner(text).lines():
        continues = line[0].type in _OPERATORS and found
        if continues and (line[0].type != "SIGN" or all(token.type != "RELATION" for token in line)):
            found[-1] += line
        else:
            found.append(line)
    _refuse_unclear_exponents(found, text)
    for statement in found:
        if len(statement) > 1 and statement[-1].type in ("STOP", "COMMA"):
            statement.pop()  # the punctuation of the sentence that the formula stood in
    return [without_dots(statement) for statement in found]


def _refuse_unclear_exponents(found: list[list[Token]], text: str) -> None:
    """2e+1 is a number, unless e is a name here; likewise 2e1 and e1."""
    if re.search(r"[0-9.][eE][-+]?[0-9]", text):
        tokens = [token for statement in found for token in statement]
        names = {token for token in tokens if token.type == "NAME"}
        for token in tokens:
            if token.type == "NUMBER" and (tail := re.search("[eE][0-9]*", token)) and tail[0] in names:
                raise Misread(token.start_pos, f"{token} may be a number or hold the name {tail[0]}; write it out")


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.line: list[Token] = []
        self.brackets: list[tuple[Token, int]] = []  # each with the \frac arguments still owed outside it
        self.owed = 0
        self.defined: set[str] = set()
        self.calls: list[tuple[int, int, list[str]]] = []  # for each open call: its depth, and its current argument
        self.known: set[str] = set()
        self.recalling = ".." not in text and "…" not in text  # dots need their neighbours as tokens

    def lines(self) -> Iterator[list[Token]]:
        """Lines, joined while a bracket is open or an operator waits for its operand."""
        text, offset, last = self.text, 0, ""
        while match := (_FRAC_ARGUMENT if self.owed else _TOKEN).match(text, offset):
            kind = match.lastgroup or ""
            value, start, offset = match[kind], match.start(kind), match.end()
            if value == "\n":
                if self.line and not self.brackets and last not in _OPERATORS:
                    yield self.line
                    self.line, last = [], ""
                continue
            if kind == "OTHER":
                kind = _KINDS.get(value) or self._unknown(value, start)
            if kind == "NAME":
                value = plain_name(value)
                kind = self._kind_of_name(value, offset)
            elif kind == "BAR":
                kind = "CLOSE_BAR" if self._bar_closes(last, offset) else "OPEN_BAR"
            elif kind == "DEFINE" and self.line:
                self.defined.add(self.line[-1])
            token = token_at(kind, value, start, offset)
            if last in _ENDS and kind in _STARTS and not self.owed:
                self._juxtapose(token)
            if kind in ("COMMA", "CLOSE") and self.calls and self.calls[-1][0] == len(self.brackets):
                self._end_argument(token, last)
            if self.owed or kind in _NESTING:
                self._nest(token)
            self.line.append(token)
            if token.type == "END" or (kind == "OPEN" and last == "FUNCTION"):
                offset = self._start_argument(offset)
            last = self.line[-1].type
        if self.brackets:
            opener = self.brackets[-1][0]
            raise Misread(opener.start_pos, f"this bracket is never closed; add {_CLOSERS[opener]}")
        if self.line:
            yield self.line

    def _start_argument(self, offset: int) -> int:
        """Skip the arguments that were read before: long identities say the same few things many times."""
        recalled, start, fresh = [], offset, []
        while self.recalling and len(self.brackets) < MOST_NESTING - LONGEST_RECALLED // 2:
            match = _ARGUMENT.match(self.text, offset, offset + LONGEST_RECALLED)
            if match is None or match[0] not in self.known:
                fresh = [match[0]] if match else []
                break
            recalled.append(match[0])
            offset = match.end() + (self.text[match.end()] == ",")
            if offset == match.end():
                break
        if recalled:
            self.line.append(token_at("RECALL", self.text[offset - 1], start, offset))
            self.line[-1].arguments = recalled
        self.calls.append((len(self.brackets), offset, fresh))
        return offset

    def _end_argument(self, token: Token, last: str) -> None:
        _, start, fresh = self.calls.pop()
        if last == "RECALL" and self.line[-1] != ",":
            return
        end = token if token.type == "COMMA" else token_at("END", "", token.start_pos, token.start_pos)
        end.type, end.arguments = "END", [text for text in fresh if start + len(text) == token.start_pos]
        self.known.update(end.arguments)
        if end is not token:
            self.line.append(end)

    def _kind_of_name(self, name: str, end: int) -> str:
        if name[0] not in "aAcCmMrR":
            return "NAME"
        if name.lower() == "assume" and not self.line:
            return "_ASSUME"
        match = FUNCTION.fullmatch(name)
        return "FUNCTION" if match and self.text[end : end + 40].lstrip()[:1] in ("(", "[", "{") else "NAME"

    def _bar_closes(self, last: str, end: int) -> bool:
        if last not in _ENDS or not self.brackets or self.brackets[-1][0] != "|":
            return False
        # In |x - 2|y|| the second bar opens: closing it would multiply |x - 2| by y.
        following = self.text[end : end + 1]
        return not (last == "NUMBER" and following.isalpha())

    def _juxtapose(self, token: Token) -> None:
        before = self.line[-1]
        between = self.text[before.end_pos : token.start_pos]
        if GAP in between or "\n" in between or (before.endswith(".") and between):
            reason = "two things stand side by side; join them with an operator or a comma, or give each its own line"
            raise Misread(token.start_pos, reason)
        numbered = before == ")" and [earlier.type for earlier in self.line[-3:-1]] == ["OPEN", "NUMBER"]
        if numbered or (before.type != "NAME" and _NUMBERED.match(self.text, token.start_pos)):
            raise Misread(token.start_pos, "a bracketed number may be a factor or a label; write * or leave it out")
        if re.match("(max|min)_", before, re.IGNORECASE):
            raise Misread(before.start_pos, "a maximum over an index cannot be read; write max(x1, ..., x5)")
        if before == "|":
            raise Misread(token.start_pos, "these bars can be paired in two ways; write abs(...), or * for a product")
        if token.type == "NUMBER":
            reason = f"an operator is missing before {shortened(token)}; write * for a product"
            raise Misread(token.start_pos, reason + ", and no spaces inside a number")
        if before.type == "NUMBER" and token.type == "FRAC" and self.line[-3:-2] != [FRAC]:
            raise Misread(token.start_pos, "this may be a mixed number or a product; write + or \\cdot")
        if {before.lower(), token.lower()} & {"and", "or", "if", "for", "where"}:
            raise Misread(token.start_pos, "write one claim a line, and each condition on a line `assume ...`")
        called = before.type == "NAME" and token.type == "OPEN"
        if called and before not in self.defined:
            raise Misread(
                before.start_pos,
                f"{shortened(before)} is not a known function; the functions are max, min, abs, relu and clip. "
                "Write * for a product, x1 for an index, and NAME := expression for a definition",
            )
        self.line.append(
            token_at("TIMES", "call" if called else "bar" if token == "|" else "", token.start_pos, token.start_pos)
        )

    def _nest(self, token: Token) -> None:
        if self.owed and token.type not in ("NAME", "NUMBER") and token != "{":
            raise Misread(token.start_pos, "write a fraction as \\frac{above}{below}")
        if token.type in ("OPEN", "OPEN_BAR"):
            self.brackets.append((token, max(self.owed - 1, 0)))
            self.owed = 0
            if len(self.brackets) > MOST_NESTING:
                reason = f"brackets may be at most {MOST_NESTING} deep; name inner parts with NAME := expression"
                raise Misread(token.start_pos, reason)
        elif token.type in ("CLOSE", "CLOSE_BAR"):
            if not self.brackets:
                raise Misread(token.start_pos, "this bracket closes nothing; remove it or open it")
            opener, self.owed = self.brackets.pop()
            if _CLOSERS[opener] != ("|" if token.type == "CLOSE_BAR" else token):
                raise Misread(token.start_pos, f"this does not match the open bracket; write {_CLOSERS[opener]}")
        else:
            self.owed = 2 if token.type == "FRAC" else self.owed - 1

    @staticmethod
    def _unknown(sign: str, offset: int) -> str:
        general = "a claim is made of names, numbers, + - * /, max, min, abs, relu, clip and relations"
        advice = next((advice for signs, advice in _ADVICE.items() if sign in signs.split()), general)
        raise Misread(offset, f"cannot read {sign!r}: {advice}")
