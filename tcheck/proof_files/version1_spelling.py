"""How version 1 brought a text to one spelling. It is part of that format, and never changes."""

import re
import unicodedata

FRAC, OPEN_BAR, CLOSE_BAR = "\ue000", "\ue001", "\ue002"

_COMMANDS = {
    "<=": "le leq leqq leqslant",
    ">=": "ge geq geqq geqslant",
    "<": "lt",
    ">": "gt",
    "*": "cdot times ast",
    "/": "div",
    "...": "dots ldots cdots dotsc dotsb",
    ":=": "coloneqq coloneq",
    "|": "vert",
    "{": "{ lbrace",
    "}": "} rbrace",
    "[": "lbrack",
    "]": "rbrack",
    "\n": "\\",
    FRAC: "frac tfrac dfrac nicefrac",
    OPEN_BAR: "lvert",
    CLOSE_BAR: "rvert",
    "": "( ) [ ] quad qquad nonumber notag , ; : ! displaystyle textstyle thinspace enspace",
}
_SIGNS = {
    "-": "−–‐‑－",
    "+": "＋",
    "*": "·⋅×∗∙",
    "/": "÷∕⁄",
    "<=": "≤⩽≦",
    ">=": "≥⩾≧",
    "=": "＝",
    ":=": "≔",
    "|": "∣",
    "(": "（",
    ")": "）",
    ",": "，",
    "'": "′’",
    "...": "…⋯",
    "\n": "\u2028\u2029\x85",
    "\x1f": "$&",
    " ": "~\ufeff\u200b\u2060\u2061\u2062",
}
_LATEX = r"""\\(?:
    (?:mathrm|mathit|mathsf|text|textrm|operatorname\*?)\s*\{(?P<upright>[^{}\\]*)\}
  | (?P<size>left|right|[bB]igg?[lr]?)(?![a-zA-Z])[ ]*(?P<sized>\||\\vert(?![a-zA-Z])|\.)?
  | begin\{(?:array|alignat|alignedat)\*?\}\s*\{[^{}]*\} | (?:begin|end|label|tag|hspace)\*?\{[^{}]*\} | \s | $
  | (?P<command>[a-zA-Z]+|.)(?:(?<=\\\\)\[[-0-9.]+[a-z]{2}\])?
) | \{\\rm[ ](?P<roman>[ ]*\w+[ ]*)\}"""
_LIBRARY = r"\b(?:np|numpy|jnp|torch|F|math|sp|sympy|tcheck)\.(?=(?i:max|min|abs|relu|clip|clamp))"
_PLAIN = {name: plain for plain, names in _COMMANDS.items() for name in names.split()}


def plain_spelling(text: str) -> str:
    text = re.sub(r"#[^\n\u2028\u2029\x85]*", " ", text.replace("\r\n", "\n").replace("\r", "\n"))
    text = re.sub(_LATEX, _plain_command, re.sub(_LIBRARY, " ", text), flags=re.VERBOSE)
    return text.translate({ord(sign): plain for plain, signs in _SIGNS.items() for sign in signs})


def _plain_command(match: re.Match[str]) -> str:
    if words := match["upright"] or match["roman"]:
        return f" {words} "
    if match["sized"] and match["sized"] != ".":
        opens, closes = match["size"].endswith(("left", "l")), match["size"].endswith(("right", "r"))
        return " " + (OPEN_BAR if opens else CLOSE_BAR if closes else "|")
    command = match["command"] or ","
    return f"{_PLAIN[command]} " if command in _PLAIN else f" {command}"


def plain_name(name: str) -> str:
    name = unicodedata.normalize("NFKC", re.sub(r"(?<=[0-9])(?=[₀-₉])", "_", name))
    name = re.sub(r"[\s{}]", "", name).replace(",", "_")
    return re.sub(r"(?<=[^\W\d_])_(?=[0-9])", "", name)
