"""Which spellings are one name."""

import re
import unicodedata
from functools import lru_cache

GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ζ": "zeta", "η": "eta", "θ": "theta",
    "ι": "iota", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu", "ξ": "xi", "π": "pi", "ρ": "rho", "σ": "sigma",
    "τ": "tau", "υ": "upsilon", "φ": "phi", "χ": "chi", "ψ": "psi", "ω": "omega", "Γ": "Gamma", "Δ": "Delta",
    "Θ": "Theta", "Λ": "Lambda", "Ξ": "Xi", "Π": "Pi", "Σ": "Sigma", "Φ": "Phi", "Ψ": "Psi", "Ω": "Omega", "ℓ": "ell",
}  # fmt: skip
NAMES_KEPT = 2**16
FRACTIONS = "¼-¾⅐-⅞"

LETTER = rf"[^\W\d_²³¹⁰-₟ʰ-˿ᴬ-ᶿⱼ{FRACTIONS}]"
WORD = rf"{LETTER}(?:{LETTER}|[0-9\u0300-\u036f])*"
_SUBSCRIPT = rf"[ ]*_[ ]*(?:[0-9]+|{WORD}|\{{[ ]*\w+[ ]*(?:,[ ]*\w+[ ]*)*\}})|[₀-₉]+|[ᵢⱼₖₙ]+"
MARKS = rf"['′’]*(?:{_SUBSCRIPT})*['′’]*"  # what may follow the word of a name

INFINITIES = frozenset(["inf", "infinity", "infty", "oo", "huge_val", "huge_valf"])
NOT_NUMBERS = frozenset(["nan", "NaN", "NAN", "Nan", "None", "True", "False"])
FUNCTION_WORDS = frozenset(["max", "min", "abs", "relu", "clip", "clamp"])
_EXTREME = re.compile("(?i)(?:max|min)(?:imum|[0-9]+)")
_RESERVED = INFINITIES | FUNCTION_WORDS | {"assume", *map(str.lower, NOT_NUMBERS)}

# Only typography is folded. A bold, script or double-struck letter is another name.
_TYPOGRAPHIC = re.compile("[₀-₉ᵢⱼₖₙµℎﬀ-ﬆＡ-Ｚａ-ｚ𝐴-𝑧𝛢-𝜔]")
_BEFORE_NUMBER = re.compile(r"(?<=[^\W\d_])_(?=[0-9])")


def plain_name(name: str) -> str:
    """One name for x1, x_1, x_{1} and x₁."""
    if name.isascii() and name.isalnum():
        return name
    if not (name.isascii() and name.isidentifier()):
        name = re.sub(r"(?<=[0-9])(?=[₀-₉])|(?<![ᵢⱼₖₙ])(?=[ᵢⱼₖₙ])", "_", unicodedata.normalize("NFC", name))
        name = _TYPOGRAPHIC.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), name)
        name = re.sub("[′’]", "'", re.sub(r"[\s{}]", "", name).replace(",", "_"))
    return _BEFORE_NUMBER.sub("", name)


def is_never_indexed(name: str) -> bool:
    """Square brackets after it hold arguments."""
    return name.lower() in FUNCTION_WORDS or bool(_EXTREME.fullmatch(name))


def vector_of(name: str) -> str | None:
    """The p of a shader's p.x."""
    return name[:-2] if name[-2:] in (".x", ".y", ".z", ".w") and name[:-2].isidentifier() else None


def name_key(plain: str) -> str:
    """The same for α1 and \\alpha_1."""
    return GREEK.get(plain[:1], plain[:1]) + plain[1:]


@lru_cache(NAMES_KEPT)
def bare_spelling(name: str) -> str | None:
    """How to write a sympy symbol's name without quotes; None if it would be read as something else."""
    if name.isascii() and name.isalnum():
        return name if name[0].isalpha() and name.lower() not in _RESERVED else None
    plain, pattern = plain_name(name), f"_*{WORD}{MARKS}"
    fits = re.fullmatch(pattern, name) and re.fullmatch(pattern, plain) and plain_name(plain) == plain
    return plain if fits and plain.lower() not in _RESERVED else None


def symbol_key(name: str) -> str:
    """The key of a variable with this name, whatever characters that holds."""
    bare = bare_spelling(name)
    return name_key(bare) if bare else f'"{name}'


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts x2 before x10."""
    return [(len(part) if part.isdigit() else 0, part) for part in re.split(r"([0-9]+)", name)]
