"""Writes out the names that dots stand for."""

import re

from tcheck.syntax.errors import MOST_VARIABLES, Misread
from tcheck.syntax.tokens import Token, token_at


def without_dots(tokens: list[Token]) -> list[Token]:
    if all(token.type != "DOTS" for token in tokens):
        return tokens
    written: list[Token] = []
    for position, token in enumerate(tokens):
        if token.type != "DOTS":
            written.append(token)
            continue
        for name in _elided(tokens, position):
            written += [token_at("NAME", name, token.start_pos, token.end_pos), tokens[position - 1]]
        written.pop()  # the separator after the dots is still to come
    return written


def _elided(tokens: list[Token], dots: int) -> list[str]:
    """The names between the two ends of `x1, ..., x5`, `x1 + ... + x5` or `x1 <= ... <= x5`."""
    blank = token_at("OPEN", "", 0, 0)
    earlier, before, first, separator, _, second, last, after = (
        tokens[i] if 0 <= i < len(tokens) else blank for i in range(dots - 4, dots + 4)
    )
    ends = [re.fullmatch(r"(.*?)(0|[1-9][0-9]{0,8})", end) if end.type == "NAME" else None for end in (first, last)]
    free = ("OPEN", "OPEN_BAR", "CLOSE", "CLOSE_BAR", "END", "RELATION", "DEFINE", "_ASSUME")
    alone = (before.type in free or before == separator) and (
        after.type in free or (after.type == "SIGN" and separator == "+")
    )
    listed = separator == second and (separator in (",", "+") or separator.type == "RELATION")
    offset = tokens[dots].start_pos
    if not (ends[0] and ends[1] and ends[0][1] == ends[1][1] and ends[0][2] != ends[1][2] and alone and listed):
        raise Misread(offset, "dots need a plain numbered name at each end, as in max(x1, ..., x5)")
    stem, start, stop = ends[0][1], int(ends[0][2]), int(ends[1][2])
    step = 1 if start < stop else -1
    pattern = before == separator and re.fullmatch(re.escape(stem) + "[0-9]+", earlier)
    if (pattern and earlier != f"{stem}{start - step}") or stem[-1].isdigit():
        raise Misread(offset, "these dots could count in more than one way; write the names out")
    if abs(stop - start) >= MOST_VARIABLES:
        raise Misread(offset, f"a claim may have at most {MOST_VARIABLES:,} variables")
    return [f"{stem}{index}" for index in range(start + step, stop, step)]
