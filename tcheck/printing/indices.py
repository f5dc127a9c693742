"""Indices and conditions, as formulas."""

import re
from collections.abc import Sequence
from itertools import groupby

from tcheck.core.indices import Index, Unknown
from tcheck.core.language import Condition
from tcheck.printing.formulas import Formula, bracketed, fill, join, name, signed_sum

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def index_formula(index: Index) -> Formula:
    parts = sorted([(weight, _unknown(unknown)) for unknown, weight in index.parts], key=lambda p: (p[0] < 0, p[1]))
    text, latex, loose = signed_sum(parts, index.constant)
    return Formula(re.sub(r"\*(?=[0-9])", "·", text).replace("*", ""), latex, loose)


def tight(index: Index) -> Formula:
    """For a subscript, where spaces would hide the commas."""
    text, latex, loose = index_formula(index)
    return Formula(text.replace(" ", ""), latex, loose)


def scripted(base: Formula, mark: str, indices: Sequence[Index]) -> Formula:
    script = join(map(tight, indices), ",", ",")
    single = re.fullmatch(r"[0-9]+|[^\W\d_]", script.text)  # 3^2n would read as 3^2 times n
    opener, closer = ("", "") if single else "{}" if mark == "_" else "()"
    return fill(f"%s{mark}{opener}%s{closer}", f"%s{mark}{{%s}}", base, script)


def conditions_formula(conditions: Sequence[Condition]) -> Formula:
    """The conditions in order, with a ≥ 0, b ≥ 0 as a, b ≥ 0."""
    shown = []
    for (plain, bound), group in groupby(map(_sides, conditions), lambda s: (s[0].text.rstrip("'").isalpha(), s[1])):
        lefts = [left for left, _ in group]
        shown += [fill("%s ≥ %s", r"%s \ge %s", left, bound) for left in ([join(lefts)] if plain else lefts)]
    return join(shown, "; ", r";\ ")


def _sides(condition: Condition) -> tuple[Formula, Formula]:
    positive = Index(0, frozenset(part for part in condition.index.parts if part[1] > 0))
    left = positive if positive.parts else Index(condition.index.constant)
    return index_formula(left), index_formula(left - condition.index)


def _unknown(unknown: Unknown) -> Formula:
    if isinstance(unknown, str):
        return name(unknown)
    base = str(unknown.base)
    if unknown.kind == "pow":
        return scripted(Formula(base, base), "^", [unknown.argument])
    inner = index_formula(unknown.argument)
    if unknown.divisor > 1:
        inner = fill(f"%s/{unknown.divisor}", f"%s/{unknown.divisor}", bracketed(inner) if inner.loose else inner)
    script = base if len(base) == 1 else f"{{{base}}}"
    return fill(f"⌈log{base.translate(_SUBSCRIPTS)}(%s)⌉", rf"\lceil \log_{script}(%s) \rceil", inner)
