"""Exact numbers to and from text. Decimal does the conversion, since int() and str() stop at 4,300 digits."""

import re
from decimal import Decimal
from fractions import Fraction

from tcheck.core.terms import Rational
from tcheck.syntax.errors import MOST_DIGITS, InputError, shortened

DECIMAL = r"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
TOO_LARGE = 10**MOST_DIGITS
TOO_LONG = f"a number may have at most {MOST_DIGITS:,} digits"


def write_number(value: Rational) -> str:
    above = f"{Decimal(value.numerator):f}"
    return above if value.denominator == 1 else f"{above}/{Decimal(value.denominator):f}"


def read_decimal(text: str) -> Rational:
    """A literal that matches DECIMAL, exactly."""
    if len(text) < 20 and text.isdigit():
        return int(text)
    digits, _, exponent = text.lower().partition("e")
    exponent = exponent.lstrip("+-").lstrip("0")
    if len(digits.replace(".", "")) > MOST_DIGITS or len(exponent) > 4:
        raise InputError(TOO_LONG)
    return bounded(Fraction(Decimal(text)))


def bounded(value: Rational) -> Rational:
    if abs(value.numerator) >= TOO_LARGE or value.denominator >= TOO_LARGE:
        raise InputError(TOO_LONG)
    return value.numerator if value.denominator == 1 else value


def power(base: Rational, exponent: Rational) -> Rational:
    if base == 0 and exponent <= 0:
        raise InputError("this power of zero has no value; change the exponent")
    if (max(abs(base.numerator), base.denominator).bit_length() - 1) * abs(int(exponent)) > 4 * MOST_DIGITS:
        raise InputError(TOO_LONG)
    return bounded(Fraction(base) ** int(exponent))


def read_number(value: object) -> Rational:
    """A number in a JSON file: an integer, a decimal, or a string such as "-3/2"."""
    if type(value) in (int, Fraction):
        return bounded(value)  # type: ignore[arg-type]
    pattern = rf"\s*([-+−]?)\s*({DECIMAL})\s*(?:/\s*([0-9]+)\s*)?"
    match = re.fullmatch(pattern, str(value)) if isinstance(value, str | Decimal) else None
    if match is None or read_decimal(match[3] or "1") == 0:
        raise InputError(f'{shortened(repr(value))} is not an exact number; write one like "-3/2"')
    size = bounded(Fraction(read_decimal(match[2]), read_decimal(match[3] or "1")))
    return size if match[1] in ("", "+") else -size
