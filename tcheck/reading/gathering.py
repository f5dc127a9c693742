"""The functions that take any number of arguments."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from tcheck.common.errors import InputError
from tcheck.core.terms import Term
from tcheck.reading.logic import chosen, connected, folded, number_of, stepwise_product
from tcheck.reading.rows import MEAN, Rows
from tcheck.reading.scope import Value, as_term
from tcheck.reading.values import Each, Filtered, Listed, Meant, NoBound, NotByRows, extreme, items_of

MOST_FOR_MEDIAN = 200


def gather(kind: str, items: Sequence[Meant], rows: Rows) -> Meant:
    scope = rows.scope
    items = [_unfiltered(kind, item, rows) for item in items]
    if kind != "sum" and any(isinstance(item, Each) and item.without for item in items):
        raise NotByRows
    if kind in ("and", "or"):
        return connected(kind, [_quantified(kind, item, rows) for item in items], scope)
    if not items and kind != "sum":
        raise InputError(f"the {kind} of an empty range has no value")
    if any(isinstance(item, Each) for item in items) and (kind == "median" or (kind == "mean" and len(items) > 1)):
        raise NotByRows
    if kind == "mean" and isinstance(items[0], Each) and isinstance(rows.count, Term):
        return rows.quotient(number_of(gather("sum", items, rows), scope), rows.count) or 0
    merged = [_over_rows(kind, item, rows) if isinstance(item, Each) else item for item in items]
    if kind in ("max", "min"):
        return extreme(kind, [item if isinstance(item, NoBound) else number_of(item, scope) for item in merged], scope)
    numbers = [number_of(item, scope) for item in merged]
    if kind == "median":
        numbers = _sorted(numbers, rows)[(len(items) - 1) // 2 : len(items) // 2 + 1]
    return scope.linear([(1 if kind == "sum" else Fraction(1, len(numbers)), number) for number in numbers])


def _over_rows(kind: str, each: Each, rows: Rows) -> Value:
    body = number_of(each.item, rows.scope)
    whole = rows.over_all(kind, body)
    return rows.scope.linear([(1, whole), (-1, rows.at_end(each.without, body))]) if each.without else whole


def _unfiltered(kind: str, item: Meant, rows: Rows) -> Meant:
    if isinstance(item, Each):
        return item._replace(item=_unfiltered(kind, item.item, rows))
    if not isinstance(item, Filtered) or kind not in ("sum", "and", "or"):
        return item
    inner = _unfiltered(kind, item.item, rows)
    if kind == "sum":
        return chosen([(item.condition, number_of(inner, rows.scope))], 0, rows.scope)
    return connected("implies" if kind == "and" else "and", [item.condition, inner], rows.scope)


def _quantified(kind: str, item: Meant, rows: Rows) -> Meant:
    if not isinstance(item, Each):
        return item
    if kind == "and":
        return rows.everywhere(connected("and", [item.item], rows.scope))
    return connected("not", [rows.everywhere(connected("not", [item.item], rows.scope))], rows.scope)


def _sorted(numbers: list[Value], rows: Rows) -> list[Value]:
    if len(numbers) > MOST_FOR_MEDIAN:
        raise InputError(f"at most {MOST_FOR_MEDIAN} numbers can be sorted, as a median needs")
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
    if len(cases) != len(pairs):
        raise InputError("Piecewise takes pairs of a value and a condition, as in Piecewise((x, x > 0), (0, True))")
    return chosen(cases, otherwise, rows.scope)


def _cases(args: Sequence[Meant], rows: Rows) -> Meant:
    """Conditions and values in turn, and perhaps a default."""
    if len(args) < 2:
        raise InputError("conditions and their values are wanted in turn, as in select(x > 0, x, 0)")
    return chosen(list(zip(args[::2], args[1::2])), args[-1] if len(args) % 2 else None, rows.scope)


def _only(args: Sequence[Meant]) -> Sequence[Meant]:
    return items_of(args[0] if len(args) == 1 else 0)


def _zipped(args: Sequence[Meant], rows: Rows) -> Meant:
    if len({len(items_of(arg)) for arg in args}) > 1:
        raise InputError("these lists differ in length")
    return Listed(tuple(map(Listed, zip(*map(items_of, args)))))


LIST_FUNCTIONS: dict[str, Callable[[Sequence[Meant], Rows], Meant]] = {
    "cases": _cases,
    "list": lambda args, rows: Listed(tuple(_only(args))),
    "length": lambda args, rows: len(_only(args)),
    "sorted": lambda args, rows: Listed(tuple(_sorted([number_of(item, rows.scope) for item in _only(args)], rows))),
    "zip": _zipped,
}


def product(left: Value, right: Value, rows: Rows) -> Value:
    """One factor must be a number, a mask, or linear in n."""
    for factor, other in ((left, right), (right, left)):
        if not isinstance(factor, Term):
            return rows.scope.linear([(factor, other)])
    for factor, other in ((as_term(left), right), (as_term(right), left)):
        if factor.kind == MEAN and rows.count and not isinstance(share := folded(factor.args[0]), Term):
            return rows.quotient(rows.scope.linear([(share, other)]), as_term(rows.count)) or 0
        found = rows.product(factor, other)
        if found is not None or (found := stepwise_product(factor, other, rows.scope)) is not None:
            return found
    raise InputError("a product of variables is not piecewise linear; one side must be a number")
