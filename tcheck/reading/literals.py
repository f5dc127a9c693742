"""Numbers as they are typed, and the letters that programming languages attach to them."""

import re
import unicodedata
from fractions import Fraction

from tcheck.common.errors import InputError, shortened
from tcheck.common.numbers import bounded, read_decimal
from tcheck.core.terms import Rational

_IN_A_BASE = r"0(?:[xX][0-9a-fA-F]+|[bB][01]+|[oO][0-7]+)"
_MACHINE_SUFFIX = r"(?i)[ul]{2,3}|[uif](?:8|16|32|64)"


def value_of(literal: str) -> Rational:
    if not literal.isascii():
        return Fraction(unicodedata.numeric(literal)).limit_denominator(10)
    if literal[0] == "0" and literal[1:2].isdigit():
        raise InputError(f"{shortened(literal)} starts with a zero; write numbers without separators, as in 1000")
    if literal[0] == "0" and literal[1:2] in ("x", "X", "b", "B", "o", "O"):
        return bounded(int(literal, 0))
    return read_decimal(literal.replace("_", ""))


def joined(number: str, name: str) -> str | None:
    """The one literal that a number and the name right after it are, or None if they are a product."""
    if re.fullmatch(_IN_A_BASE, number + name) and not re.fullmatch(".[0-9]", name):  # 0x1 is more often 0 times x1
        return number + name
    if name in ("f", "F") and (number in ("0", "1") or (number.isascii() and not number.isdigit())):
        return number
    pointless = number in ("0", "1") and re.fullmatch("[uUlLjJ]", name)  # as a coefficient
    if pointless or re.fullmatch(_MACHINE_SUFFIX, name) or re.match(_IN_A_BASE, number + name):
        raise InputError(f"{number}{name} may be a machine number or a product; write the plain number, or *")
    return None


def name_inside(literal: str) -> str | None:
    """The name that the literal could also be read with: e in 2e+1, and e1 in 2e1."""
    match = re.search("[eE][0-9]*", literal)
    return match[0] if match else None
