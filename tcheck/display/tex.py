"""Text and formulas as LaTeX that pdflatex sets, whatever the text holds."""

import re

from tcheck.printing.formulas import Formula
from tcheck.reading.names import GREEK

_SYMBOLS = {
    "≥": r"\ge", "≤": r"\le", "∈": r"\in", "⊆": r"\subseteq", "∘": r"\circ", "↦": r"\mapsto", "→": r"\to",
    "×": r"\times", "·": r"\cdot", "−": "-", "…": r"\dots", "⌈": r"\lceil", "⌉": r"\rceil", "₃": "_3",
    "𝒯": r"\mathcal{T}", "±": r"\pm", "<": "<", ">": ">", "|": "|", "\\": r"\backslash", "~": r"\sim",
    "^": r"\hat{\ }", **{letter: "\\" + word for letter, word in GREEK.items()},
}  # fmt: skip
_PLAIN = {"–": "--", "—": "---", "’": "'", "‘": "'", "`": "'", '"': "''", "“": "``", "”": "''", "[": "{[}"}
_SAFE = re.compile(r"[ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿČčŠšŽžŘřŁłŐő]")


def text(words: str) -> str:
    return "".join(map(_character, words))


def _character(character: str) -> str:
    if character in _SYMBOLS:
        return rf"\({_SYMBOLS[character]}\)"
    if character in "#$%&_{}":
        return "\\" + character
    return _PLAIN.get(character) or (character if _SAFE.match(character) else f"{{[}}U+{ord(character):04X}]")


def math(formula: Formula) -> str:
    """The formula, able to break after commas, with any letter that math mode lacks set as text."""
    source = formula.latex.replace(r"\lt ", "<").replace(r"\gt ", ">").replace(", ", r",\allowbreak ")
    return re.sub(r"[^ -~]", lambda match: rf"\text{{{text(match[0])}}}", source)
