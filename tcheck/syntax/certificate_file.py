"""Reads a certificate in the JSON format of Rueß et al."""

from math import lcm
from typing import Any

from tcheck.core.certificates import Pair
from tcheck.syntax.errors import MOST_DIGITS, InputError, shortened
from tcheck.syntax.numbers import TOO_LARGE, read_number

LARGEST_N = 16
_LARGEST_DENOMINATOR = TOO_LARGE**5


def read_certificate(data: Any, origin: str) -> tuple[int, list[Pair]]:
    if not isinstance(data, dict) or "n" not in data or not isinstance(data.get("terms"), list | tuple):
        raise InputError(f'{origin} is not a certificate: it needs a number "n" and a list "terms"')
    n = data["n"]
    if type(n) is not int or n < 1:
        raise InputError(f'{origin}: "n" is {shortened(repr(n))}; it must be a whole number, at least 1')
    if n > LARGEST_N:
        raise InputError(f"{origin}: n = {shortened(str(n))} is past the limit of n = {LARGEST_N}")
    pairs, denominator = [], 1
    for position, term in enumerate(data["terms"]):
        try:
            pairs.append(_pair(term, n))
            denominator = lcm(denominator, pairs[-1].coefficient.denominator)
            if denominator > _LARGEST_DENOMINATOR:
                raise InputError(f"the common denominator passes the limit of {5 * MOST_DIGITS:,} digits")
        except InputError as error:
            raise InputError(f"{origin}, term {position + 1} (terms[{position}]): {error}") from None
    return n, pairs


def _pair(term: Any, n: int) -> Pair:
    if not isinstance(term, dict) or "coefficient" not in term or "pair" not in term:
        raise InputError('it needs a "coefficient" and a "pair"')
    sides = term["pair"]
    if not _is_two(sides) or not all(isinstance(side, list | tuple) for side in sides):
        raise InputError('"pair" must be two lists of edges, as in [[[1, 2]], [[3, 4]]]')
    if len(sides[0]) != len(sides[1]):
        raise InputError(f"its sides have {len(sides[0])} and {len(sides[1])} edges; they must be equally long")
    for edge in (*sides[0], *sides[1]):
        if not _is_two(edge) or not all(type(vertex) is int and 1 <= vertex <= n for vertex in edge):
            raise InputError(f"the edge {shortened(repr(edge))} must be two whole numbers from 1 to {n}")
    return Pair(read_number(term["coefficient"]), *sides)


def _is_two(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2
