"""Brings LaTeX and Unicode spellings to one plain spelling, keeping every character at its offset."""

import re
import unicodedata

from tcheck.syntax.errors import Misread

# Private-use characters stand for commands that have no plain spelling.
FRAC, OPEN_BAR, CLOSE_BAR = "\ue000", "\ue001", "\ue002"
GAP = "\x1f"  # white space that sets two things apart, so that no product reaches across it

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        [
            "alpha",
            "beta",
            "gamma",
            "delta",
            "epsilon",
            "zeta",
            "eta",
            "theta",
            "iota",
            "kappa",
            "lambda",
            "mu",
            "nu",
            "xi",
            "pi",
            "rho",
            "sigma",
            "tau",
            "upsilon",
            "phi",
            "chi",
            "psi",
            "omega",
            "Gamma",
            "Delta",
            "Theta",
            "Lambda",
            "Xi",
            "Pi",
            "Sigma",
            "Phi",
            "Psi",
            "Omega",
        ],
    )
)
_WORDS = [*GREEK.values(), "varepsilon", "varphi", "vartheta", "ell", "max", "min", "relu", "ReLU", "abs"]
_SPELLINGS = {
    "≤": "le leq leqq leqslant",
    "≥": "ge geq geqq geqslant",
    "<": "lt",
    ">": "gt",
    "≠": "ne neq",
    "*": "cdot times ast",
    "/": "div",
    "…": "dots ldots cdots dotsc dotsb",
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
    GAP: "( ) [ ] quad qquad nonumber notag",
    "": ", ; : ! displaystyle textstyle thinspace enspace",
    "∨": "vee lor",
    "∧": "wedge land",
    "⊕": "oplus",
    "⊗": "otimes odot",
    "∞": "infty",
}
COMMANDS = {name: plain for plain, names in _SPELLINGS.items() for name in names.split()}
COMMANDS |= {word: word for word in _WORDS}

_LATEX = r"""\\(?:
    (?:mathrm|mathit|mathsf|text|textrm|operatorname\*?)\s*\{(?P<upright>[^{}\\]*)\}
  | (?P<size>left|right|[bB]igg?[lr]?)(?![a-zA-Z])[ ]*(?P<sized>\||\\vert(?![a-zA-Z])|\.)?
  | (?P<apart>begin\{(?:array|alignat|alignedat)\*?\}\s*\{[^{}]*\}
      | (?:begin|end)\{(?:align|aligned|equation|gather|gathered|multline|split|eqnarray|displaymath|math)\*?\}
      | end\{(?:array|alignat|alignedat)\*?\} | (?:label|tag|hspace)\*?\{[^{}]*\})
  | (?:\s|$)
  | (?P<command>[a-zA-Z]+|.)(?:(?<=\\\\)\[[-0-9.]+[a-z]{2}\])?
) | \{\\rm[ ](?P<roman>[ ]*\w+[ ]*)\}"""

_LIBRARY = r"\b(?:np|numpy|jnp|torch|F|math|sp|sympy|tcheck)\.(?=(?i:max|min|abs|relu|clip|clamp))"

_SIGNS = {
    "-": "−–‐‑－",
    "+": "＋",
    "*": "·⋅×∗∙",
    "/": "÷∕⁄",
    "≤": "⩽≦",
    "≥": "⩾≧",
    "=": "＝",
    "|": "∣",
    "(": "（",
    ")": "）",
    ",": "，",
    "'": "′’",
    "…": "⋯",
    "\n": "\u2028\u2029\x85",
    GAP: "$&",
    " ": "~\ufeff\u200b\u2060\u2061\u2062",
}
_TRANSLATION = {ord(sign): plain for plain, signs in _SIGNS.items() for sign in signs}


def plain_spelling(text: str) -> str:
    """The text with its comments and typography blanked out."""
    text = re.sub(r"#[^\n\u2028\u2029\x85]*", lambda comment: " " * len(comment[0]), text)
    text = re.sub(r"\^\{[ ]*-[ ]*\}", lambda part: "⁻".ljust(len(part[0])), text)
    text = text.replace("~=", "!=")
    if "." in text:
        text = re.sub(_LIBRARY, lambda prefix: " " * len(prefix[0]), text)
    if "\\" in text:
        text = re.sub(_LATEX, _plain_command, text, flags=re.VERBOSE)
    return text.translate(_TRANSLATION)


def _plain_command(match: re.Match[str]) -> str:
    width = len(match[0])
    if words := match["upright"] or match["roman"]:
        is_prose = match[0].startswith("\\text") and " " in words
        return (GAP * is_prose + words + (GAP if is_prose else " ")).rjust(width)
    if match["apart"]:
        return GAP.ljust(width)
    if match["size"] and match["sized"] and match["sized"] != ".":
        opens, closes = match["size"].endswith(("left", "l")), match["size"].endswith(("right", "r"))
        return (OPEN_BAR if opens else CLOSE_BAR if closes else "|").rjust(width)
    if match["command"] and match["command"] not in COMMANDS:
        raise Misread(
            match.start(),
            f"\\{match['command']} is not part of the claim language; use \\max, \\min, \\frac, sums and numbers",
        )
    plain = COMMANDS.get(match["command"], "")
    return (
        plain.rjust(width) if plain.isalpha() or plain == "\n" else plain.ljust(width)
    )  # a word needs a gap before it


def plain_name(name: str) -> str:
    """One name for x1, x_1, x_{1} and x₁."""
    if name.isascii() and name.isalnum():
        return name
    name = unicodedata.normalize("NFKC", re.sub(r"(?<=[0-9])(?=[₀-₉])", "_", name))
    name = re.sub(r"[\s{}]", "", name).replace(",", "_")
    return re.sub(r"(?<=[^\W\d_])_(?=[0-9])", "", name)


def name_key(name: str) -> str:
    """The same for α1 and \\alpha_1."""
    return GREEK.get(name[0], name[0]) + name[1:]


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts x2 before x10."""
    return [(len(part) if part.isdigit() else 0, part) for part in re.split(r"([0-9]+)", name)]
