"""The functions that take any number of arguments."""

from collections.abc import Sequence
from fractions import Fraction

from tcheck.common.errors import InputError
from tcheck.core.terms import Term
from tcheck.reading.logic import chosen, connected, folded, number_of, stepwise_product
from tcheck.reading.rows import MEAN, Rows
from tcheck.reading.scope import Value, as_term
from tcheck.reading.values import Conjunction, Each, Listed, Meant, NoBound, NotByRows, extreme

MOST_FOR_MEDIAN = 200


def gather(kind: str, items: Sequence[Meant], rows: Rows) -> Meant:
    scope = rows.scope
    if kind in ("and", "or"):
        return connected(kind, [_quantified(kind, item, rows) for item in items], scope)
    if not items and kind != "sum":
        raise InputError(f"the {kind} of an empty range has no value")
    if any(isinstance(item, Each) for item in items) and (kind == "median" or (kind == "mean" and len(items) > 1)):
        raise NotByRows
    if kind == "mean" and isinstance(items[0], Each) and isinstance(rows.size, Term):
        return rows.quotient(number_of(gather("sum", items, rows), scope), rows.size) or 0
    merged = [rows.over_all(kind, number_of(item.item, scope)) if isinstance(item, Each) else item for item in items]
    if kind in ("max", "min"):
        return extreme(kind, [item if isinstance(item, NoBound) else number_of(item, scope) for item in merged], scope)
    numbers = [number_of(item, scope) for item in merged]
    if kind == "median":
        numbers = _sorted(numbers, rows)[(len(items) - 1) // 2 : len(items) // 2 + 1]
    return scope.linear([(1 if kind == "sum" else Fraction(1, len(numbers)), number) for number in numbers])


def _quantified(kind: str, item: Meant, rows: Rows) -> Meant:
    if not isinstance(item, Each):
        return item
    if kind == "and":
        return rows.everywhere(connected("and", [item.item], rows.scope))
    return connected("not", [rows.everywhere(connected("not", [item.item], rows.scope))], rows.scope)


def _sorted(numbers: list[Value], rows: Rows) -> list[Value]:
    if len(numbers) > MOST_FOR_MEDIAN:
        raise InputError(f"a median may have at most {MOST_FOR_MEDIAN} arguments")
    for end in range(1, len(numbers)):
        for place in range(end, 0, -1):
            pair = numbers[place - 1 : place + 1]
            numbers[place - 1 : place + 1] = rows.scope.apply("min", pair), rows.scope.apply("max", pair)
    return numbers


def piecewise(args: Sequence[Meant], wolfram: bool, rows: Rows) -> Meant:
    """sympy's pairs, which have no default; or Wolfram's list of pairs, whose default is 0."""
    pairs, otherwise = args, None
    if wolfram and isinstance(args[0], Listed) and len(args) <= 2:
        pairs = args[0].items if isinstance(args[0].items[0], Listed) else args[:1]
        otherwise = args[1] if args[1:] else 0
    cases = [(pair.items[1], pair.items[0]) for pair in pairs if isinstance(pair, Listed) and len(pair.items) == 2]
    if len(cases) != len(pairs) or not all(isinstance(condition, Conjunction) for condition, _ in cases):
        raise InputError("Piecewise takes pairs of a value and a condition, as in Piecewise((x, x > 0), (0, True))")
    return chosen(cases, otherwise, rows.scope)


def product(left: Value, right: Value, rows: Rows) -> Value:
    """One factor must be a number, a mask, or linear in n."""
    for factor, other in ((left, right), (right, left)):
        if not isinstance(factor, Term):
            return rows.scope.linear([(factor, other)])
    for factor, other in ((as_term(left), right), (as_term(right), left)):
        if factor.kind == MEAN and rows.size and not isinstance(share := folded(factor.args[0]), Term):
            return rows.quotient(rows.scope.linear([(share, other)]), as_term(rows.size)) or 0
        found = rows.product(factor, other)
        if found is not None or (found := stepwise_product(factor, other, rows.scope)) is not None:
            return found
    raise InputError("a product of variables is not piecewise linear; one side must be a number")
