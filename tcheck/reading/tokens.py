"""Every spelling that has a meaning, and the token that it is. Whatever is not listed here is refused."""

import json
import re
import unicodedata

from tcheck.common.errors import Misread
from tcheck.common.numbers import DECIMAL
from tcheck.reading.names import FRACTIONS, GREEK, LETTER, MARKS, WORD, plain_name

LINE_ENDS = "\n\u2028\u2029\x85"

# For each kind of token: its plain texts, each with all its spellings.
_SPELLINGS = {
    "sign": {"+": "+ ＋", "-": "- − – ‐ ‑ －"},
    "times": {"*": r"* · ⋅ × ∗ ∙ \cdot \times \ast", "/": r"/ ÷ ∕ ⁄ \div"},
    "power": {"^": "^", "**": "**"},
    "relation": {
        "==": "== ===",
        "=": "= ＝",
        "<=": r"<= ≤ ⩽ ≦ \le \leq \leqq \leqslant",
        ">=": r">= ≥ ⩾ ≧ \ge \geq \geqq \geqslant",
        "<": r"< \lt",
        ">": r"> \gt",
        "!=": r"!= !== ≠ <> \ne \neq \not=",
    },
    "logic": {
        "and": "∧ \\land \\wedge /\\",
        "or": r"∨ \lor \vee \/",
        "implies": r"-> => ==> → ⇒ ⟹ \implies \Rightarrow \Longrightarrow \to \rightarrow",
        "iff": r"<=> <==> <-> ↔ ⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow \leftrightarrow",
    },
    "not": {"not": r"¬ \neg \lnot", "!": "!"},
    "word": {
        "?": "?",
        ":": r": \colon \mid",
        "all": r"∀ \forall",
        "some": r"∃ \exists",
        "in": r"∈ \in",
        "not in": r"∉ \notin",
    },
    "update": {"+": "+=", "-": "-=", "*": "*=", "/": "/="},
    "ampersand": {"&": "&", "&&": "&&"},
    "tilde": {"~": "~"},
    "dollar": {"$": "$ $$"},
    "open": {"(": "( （", "[": r"[ \lbrack", "{": "{", r"\{": r"\{ \lbrace", r"\lvert": r"\lvert"},
    "close": {")": ") ）", "]": r"] \rbrack", "}": "}", r"\}": r"\} \rbrace", "|": r"\rvert"},
    "bar": {"|": r"| ∣ \vert"},
    "comma": {",": ", ，"},
    "define": {":=": r":= ≔ \coloneqq \coloneq"},
    "dots": {"...": r"... .. … ⋯ \dots \ldots \cdots \dotsc \dotsb"},
    "stop": {".": ".", ";": ";"},
    "frac": {"": r"\frac \tfrac \dfrac \nicefrac"},
    "name": {"inf": r"∞ \infty"},
    "space": {
        "thin": "\\, \\! \\thinspace \\displaystyle \\textstyle \ufeff \u200b \u2060 \u2061 \u2062",
        "loose": r"\; \: \enspace",
        "wide": r"\( \) \[ \] \quad \qquad \nonumber \notag",
    },
}
_LISTED = {
    spelling: (kind, text)
    for kind, texts in _SPELLINGS.items()
    for text, spellings in texts.items()
    for spelling in spellings.split(" ")
}
_ADVICE = {
    "$}": "$ may only stand around a whole formula, or around the condition of a case",
    r"± \pm \mp": "write both cases, as in x == 3 or x == -3",
    "++ --": "write += 1 or -= 1, on a line of its own",
    r"\mathbb": "of such sets only the reals can be read; write bounds, as in x >= 0",
    "~=": "this is 'not equal' in some languages and 'about' in others; write !=",
    "=<": "write <=",
    r"\sum ∑": "a sum needs its index, as in \\sum_{i=1}^n x_i",
    r"\prod ∏": "a product of variables is not piecewise linear",
    r"≡ \equiv": "this may join numbers or conditions; write == or iff",
    r"\bar \overline": "this may be a mean, a bound or a name; write it out, as in mean(x[i] for i in 1:n)",
    "² ³": "a power of a variable is not piecewise linear",
    r"⊕ ⊗ ⊙ \oplus \otimes \odot": "tropical signs have two conventions; write max, min and +",
    "⁻ ^{-} ^- _-": "the negative part has two sign conventions; write relu(-x) or min(x, 0)",
    "_": "a subscript must be a number or a word, as in x_1 or x_{low}",
    "%": "a remainder is not piecewise linear; write a percentage as in 4%*x, and start a comment with #",
    r"// ⌊ ⌈ \lfloor \lceil": "floor and ceiling have infinitely many pieces; write / for exact division",
    "<< >>": "a shift is a bit operation, on integers; write a product or a quotient",
    r"‖ \| \lVert \Vert": "this is a norm of a vector; write abs(x) for a number, or the norm out in coordinates",
    r"≈ \approx \sim": "tcheck decides exact relations; bound the gap, as in abs(x - y) <= 0.01",
    r"\hspace": "a space holds only a length, as in \\hspace{1em}; take anything else out of it",
    r"\begin \end": "this environment is not part of the claim language; use align, equation, cases or none",
    r"\text \mathrm \mathit \mathsf \operatorname": "only a name may stand in it; put signs and numbers outside",
    r"\mathbf \vec \boldsymbol \bm": "this is a vector; write its coordinates, as in max(x1, x2, x3)",
}

_COMMAND_WORDS = "|".join([*GREEK.values(), "varepsilon|varphi|vartheta|max|min|relu|ReLU|abs"])
_FONT = r"\\(?:mathrm|mathit|textrm|textit|text|mbox|operatorname\*?)"
_LENGTH = r"\s*[-+]?[0-9.]+\s*(?:em|ex|pt|mm|cm|in|mu|bp|pc)\s*"
_ENVIRONMENT = r"\{(?:align|aligned|equation|gather|gathered|multline|split|eqnarray|displaymath|math)\*?\}"
_COLUMNS = r"\{(?:array|alignat|alignedat)\*?\}"
_DELIMITER = r"[.|()\[\]]|\\[{}]|\\(?:[lr]?vert|[lr]brace|[lr]brack)(?![a-zA-Z])"
_STEM = rf"\\(?:{_COMMAND_WORDS})(?![a-zA-Z])|(?:{_FONT}\s*\{{|\\mathsf\{{(?=\w\w)|\{{\\rm[ ])[ ]*{WORD}{MARKS}[ ]*\}}"
_LOW_WORD = rf"\\(?:{_COMMAND_WORDS})(?![a-zA-Z])|(?:{_FONT}|\\mathsf)\s*\{{[ ]*\w+[ ]*\}}|\{{\\rm[ ]+\w+[ ]*\}}"
_LOW_WORDS = rf"[ ]*(?:{_LOW_WORD}|\w+)[ ]*"
_LATEX_MARKS = rf"{MARKS}(?:[ ]*_[ ]*(?:{_LOW_WORD}|\{{{_LOW_WORDS}(?:,{_LOW_WORDS})*\}}){MARKS})*"
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303"}
_ACCENTED = rf"\\(?:wide)?(hat|tilde)(?:[ ]*\{{[ ]*(\\[a-zA-Z]+|{LETTER})[ ]*\}}|[ ]*(\\[a-zA-Z]+)|[ ]+({LETTER}))"
_SCRIPT = r"\{(?:[^{}\\]|\\.)*\}"
_BARE_LIMIT = r"(?:[0-9]{2,}[a-zA-Z]?|[0-9][nN]\b|\w)(?:[-+][0-9])?"  # with what may or may not belong to it
_LIMITS = rf"(?:\\(?:no)?limits)?\s*_\s*(?:{_SCRIPT}|[a-z])(?:\s*\^\s*(?:{_SCRIPT}|{_BARE_LIMIT}))?"
# Without a backslash, max_i and sum_{low} are plain names unless an operand or a bound follows.
_INDEX_FOLLOWS = r"(?=_\{[^{}]*[=<≤∈\\]|_[ijk](?:\(|[ ]+\|\S|[ ]+\w+(?:_|\[)))"
_PERCENT = r"\\?%(?=[ ]*(?:[*/),=<>+;]|-[ \d]*[ .%A-Z(]|\\[a-z]|\n|\Z))"
_REAL_TYPE = r"(?:float|(?:torch\.)?Tensor|np\.ndarray)\b"
_USUAL_IMPORT = (  # any other could give a name another meaning
    r"import (?:math|torch|(?:numpy|cvxpy|sympy|tensorflow|jax)(?: as (?:np|cp|sp|tf))?|jax\.numpy as jnp"
    r"|torch\.nn\.functional as F)[ ]*(?=\n)"
)
_BLANK = rf"[^\S{LINE_ENDS}]*+"

# Each alternative is named after what `classified` does with it.
PLAIN = re.compile(
    rf"{_BLANK}(?:(?P<symbol>Symbol\(\"(?:[^\"\\\n]|\\.)*\"\))"
    rf"|(?P<big>(?:sum|max|min|Σ){_INDEX_FOLLOWS}{_LIMITS}|∑(?:{_LIMITS}|[ᵢⱼₖ])?)"
    r"|(?P<set>[ℝℤℕℚ])|(?P<mask>𝟙_?(?=[\[({])|1_(?=\{))|(?P<infinity>float\(['\"][-+]?inf(?:inity)?['\"]\))"
    r"|(?P<iff>if and only if\b)|(?P<method>(?<=[)\]])\.(?!astype)[a-z]\w*(?=\())"
    rf"|(?P<comment>(?:#|{_USUAL_IMPORT}|(?<=;)[ ]*//|(?:(?<=; )|(?<![^\n]))//)[^{LINE_ENDS}]*|/\*[\s\S]*?\*/)"
    rf"|(?P<hint>:[ ]*{_REAL_TYPE}(?=[ ]*[,)=])|(?<=max|min|amp)<(?:float|double)>(?=\()"
    r"|(?<!\w)\((?:float|double)\)(?=[ ]*[^\W_]|[ ]*\()|(?<=\))\.astype\((?:float|np\.float(?:32|64))\))"
    r"|(?P<case_end>\$[ .,;]*\})"
    r"|(?P<cell>\$?[A-Z]{1,3}\$[0-9]+|\$[A-Z]{1,3}[0-9]+(?![^$]*\$(?![A-Z0-9])))"
    r"|(?P<low_command>(?=[^\W\d](?:[\w']|\{[\w, ]*\})*[ ]*_[ ]*(?:\{[\w, ]*)?\\[a-zA-Z]))"
    rf"|(?P<name>_*{WORD}(?:(?:\.|::){WORD})*{MARKS})"
    rf"|(?P<percent>[0-9]+(?:\.[0-9]+)?{_PERCENT})"
    r"|(?P<subscript>_(?=\{(?![ ]*\+[ ]*\})))|(?P<step>(?<=\w)(?:\+\+|--)(?=[ ]*(?:[;)\n]|\Z)))"
    rf"|(?P<number>[1-9][0-9]{{0,2}}(?:_[0-9]{{3}})+(?![0-9])|{DECIMAL}|[{FRACTIONS}])"
    r"|(?P<positive>[\^_][ ]*(?:\+|\{[ ]*\+[ ]*\})|[⁺₊])"
    rf"|(?P<newline>[{LINE_ENDS}])|(?P<latex>\\|\{{\\rm[ ])"
    r"|(?P<listed>\.\.\.?|\*\*|<==?>|<->|==>|->|[=!]==|[-+*/=<>:!~]=|/\\(?=\s)|=[<>]|<[<>]|>>|&&|//|\$\$|\^\{-\}"
    r"|[\^_]-(?=[ ]*(?:[=<>+),]|\\[lg]e|:=|\n|\Z))|\S))"
)
_LATEX = (
    rf"(?P<big>\\(?:sum|max|min|sup|inf)(?!_\{{\w\w+\}}|_\{{[0-9]\}}){_LIMITS}|\\sum(?![a-zA-Z_^]))"
    rf"|(?P<cases>\\(?:begin|end)\{{d?cases\}}|\\left\\\{{\s*\\begin\{{array\}}\{{[lcr]{{2}}\}}|\\end\{{array\}}\s*\\right\.)"
    rf"|(?P<otherwise>{_FONT}\{{\s*(?:otherwise|else)[.,;]\s*\}})"
    rf"|(?P<every>{_FONT}\{{\s*for (?:all|each|every|any)\s*\}})|(?P<some>{_FONT}\{{\s*for some\s*\}})"
    rf"|(?P<iff>{_FONT}\{{\s*if and only if\s*\}})|(?P<set>\\mathbb\s*\{{?[RZNQ]\}}?+(?![_^]))"
    r"|(?P<mask>\\math(?:bbm?|bf|ds)\{[1I]\}_?(?=[\[({]|\\\{))"
    rf"|(?P<name>(?:{_STEM}|{_ACCENTED}|_*{WORD}){_LATEX_MARKS})"
    rf"|(?P<case_word>{_FONT}\{{\s*(?:if|for|when)\s*\$)|(?P<newline>\\\\(?:\[{_LENGTH}\])?)"
    rf"|(?P<sized>\\(?:left|right|[bB]igg?[lr]?)[ ]*(?:{_DELIMITER}))"
    rf"|(?P<begin>\\begin(?:{_ENVIRONMENT}|{_COLUMNS}\s*\{{[lcr|0-9 ]*\}}))"
    rf"|(?P<end>\\end(?:{_ENVIRONMENT}|{_COLUMNS}))"
    rf"|(?P<label>\\(?:label|tag)\*?\{{[^{{}}]*\}}|\\hspace\*?\{{{_LENGTH}\}})"
    r"|(?P<blank>\\(?:\s|$))|(?P<listed>\\not=|\\[a-zA-Z]+|\\?.)"
)
# Without braces, \frac takes one character or one command.
_FRAC_ARGUMENT = rf"\s*(?:(?P<name>{LETTER}|\\(?:{_COMMAND_WORDS})(?![a-zA-Z]))|(?P<number>[0-9])|(?P<listed>\S))"


def latex_at(text: str, offset: int) -> re.Match[str] | None:
    return re.compile(_LATEX).match(text, offset)  # compiled when first needed, as most claims are not LaTeX


def frac_argument_at(text: str, offset: int) -> re.Match[str] | None:
    return re.compile(_FRAC_ARGUMENT).match(text, offset)


def classified(alternative: str, spelling: str, offset: int) -> tuple[str, str]:
    """The kind and the plain text of a token."""
    match alternative:
        case "name":
            word = _without_commands(spelling, offset) if "\\" in spelling else spelling
            return "name", plain_name(word).replace("::", ".")
        case "case_word":
            return "name", "if"
        case "case_end":
            return "dollar", "$}"
        case "cell":
            return "name", spelling.replace("$", "")
        case "percent":
            return "number", spelling.rstrip("\\%") + "e-2"
        case "otherwise":
            return "name", alternative
        case "every":
            return "word", "all"
        case "some":
            return "word", alternative
        case "iff":
            return "logic", alternative
        case "set":
            return "set", unicodedata.normalize("NFKC", spelling).rstrip("}")[-1]
        case "mask":
            return "name", "Boole"
        case "infinity":
            return "name", "-inf" if "-" in spelling else "inf"
        case "hint":
            return "space", "thin"
        case "cases":
            return ("open" if "begin" in spelling else "close"), "cases"
        case "symbol":
            return "symbol", _quoted_name(spelling, offset)
        case "sized":
            return _sized(spelling, offset)
        case "label":
            return "space", "wide"
        case "blank":
            return "space", "loose"
        case "listed" if spelling in _LISTED:
            return _LISTED[spelling]
        case "listed" | "step":
            raise unreadable(spelling, offset)
    return alternative, spelling


def _without_commands(name: str, offset: int) -> str:
    if accented := re.match(_ACCENTED, name):
        accent, letter = filter(None, accented.groups())
        letters = {rf"\{word}": greek for greek, word in GREEK.items()}
        if letter[0] == "\\" and letter not in letters:
            raise unreadable(letter, offset)
        name = letters.get(letter, letter) + _ACCENTS[accent] + name[accented.end() :]
    return re.sub(rf"(?:{_FONT}|\\mathsf)(?=\s*\{{)|\\rm[ ]|\\", "", name)


def unreadable(spelling: str, offset: int) -> Misread:
    advice = next((advice for spellings, advice in _ADVICE.items() if spelling in spellings.split()), None)
    if spelling[0] == "\\":
        general = "it is not part of the claim language; use \\max, \\min, \\frac, sums and numbers"
        return Misread(offset, f"cannot read {spelling}: {advice or general}")
    if spelling == "\0":
        advice = "this is binary data or UTF-16, and a claim is UTF-8 text"
    general = "a claim is made of names, numbers, + - * /, functions such as max, relations and logic"
    return Misread(offset, f"cannot read {spelling!r}: {advice or general}")


def _quoted_name(spelling: str, offset: int) -> str:
    try:
        return json.loads(spelling.removeprefix("Symbol(").removesuffix(")"))
    except ValueError:
        raise Misread(offset, 'write the name as a JSON string, as in Symbol("net income")') from None


def _sized(spelling: str, offset: int) -> tuple[str, str]:
    size, delimiter = re.split(r"(?<=[a-z])(?![a-z])[ ]*", spelling, maxsplit=1)
    if delimiter == ".":
        return "space", "thin"
    kind, text = classified("listed", delimiter, offset)
    if kind == "bar" and size.endswith(("left", "l")):
        return _LISTED[r"\lvert"]
    return _LISTED[r"\rvert"] if kind == "bar" and size.endswith(("right", "r")) else (kind, text)
