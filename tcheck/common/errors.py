"""The error for bad input, and the limits that input must keep to."""

from collections.abc import Iterable

MOST_TEXT = 20_000_000
MOST_JSON = 100_000_000
MOST_NESTING = 200
MOST_VARIABLES = 10_000
MOST_DIGITS = 4_000
MOST_SAVED_DIGITS = 100_000  # products of the numbers that were read are longer
MOST_SIGNS = 3_000_000  # operators, commas and brackets in a text
MOST_TERMS = 500_000  # different subterms, which are what takes memory


class InputError(ValueError):
    """The input cannot be read as it is. The message names the place, the cause and the fix."""


class Misread(Exception):
    """A fault at an offset of a text. The reader turns it into an InputError with a line and a column."""

    def __init__(self, offset: int, reason: str) -> None:
        self.offset, self.reason = offset, reason

    def located(self, text: str, origin: str) -> InputError:
        start = text.rfind("\n", 0, self.offset) + 1
        left = max(start, self.offset - 50)
        excerpt = text[left : self.offset + 25].split("\n")[0]
        shown = "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in excerpt)
        line = text.count("\n", 0, start) + 1
        place = f"{origin + ', ' if origin else ''}line {line}, column {self.offset - start + 1}"
        return InputError(f"{place}: {self.reason}\n  {shown}\n  {' ' * (self.offset - left)}^")


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def shortened(text: str, length: int = 60) -> str:
    """Says what it leaves out: plain dots would read as part of a formula."""
    head, tail = length * 2 // 3, length // 3
    left_out = len(text) - head - tail
    gap = f" [{left_out:,} characters left out] "
    return text if left_out <= len(gap) else text[:head] + gap + text[-tail:]


def listing(names: Iterable[str]) -> str:
    *others, last = map(printable, names)
    return f"{', '.join(others)} and {last}" if others else last
