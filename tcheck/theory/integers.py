"""Integer parameters: from sympy to the kernel's indices, and their small values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any

import sympy

from tcheck.common.errors import InputError
from tcheck.core import indices
from tcheck.core.indices import Index
from tcheck.core.language import Condition, parameters_in
from tcheck.core.terms import Rejected
from tcheck.reading.names import bare_spelling
from tcheck.reading.sympy_functions import as_sympy


def parameters(names: str) -> Any:
    """Integer symbols with these names. They carry no sign: a result states its own hypotheses."""
    return sympy.symbols(names, integer=True)


class clog3(sympy.Function):
    """⌈log₃ n⌉."""

    is_integer = True


def index_of(value: Any) -> Index:
    if isinstance(value, Index):
        return value
    value = as_sympy(value)
    if value.is_Integer:
        return Index(int(value))
    if value.is_Symbol:
        if isinstance(value, sympy.Dummy) or bare_spelling(value.name) is None:
            raise InputError(f"{value} cannot be a parameter, which is known by a plain name; use parameters()")
        return indices.parameter(value.name)
    if value.is_Add:
        return sum(map(index_of, value.args), Index())
    if value.is_Pow and value.base == 3:
        return indices.pow3(index_of(value.exp))
    if isinstance(value, clog3):
        return indices.clog3(index_of(value.args[0]))
    if value.is_Mul and value.args[0].is_Integer:
        return index_of(sympy.Mul(*value.args[1:])) * int(value.args[0])
    raise InputError(f"{value} is not an index; use integer multiples of parameters, 3**n and clog3(n)")


def conditions_of(relations: Iterable[Any]) -> tuple[Condition, ...]:
    found = []
    for relation in relations:
        if not isinstance(relation, sympy.Rel) or relation.rel_op == "!=":
            raise InputError(f"{relation} is not a hypothesis; write one like b >= 1, with symbols from parameters()")
        gap = index_of(relation.lhs) - index_of(relation.rhs)
        below = gap * -1
        found += {">=": [gap], ">": [gap - 1], "<=": [below], "<": [below - 1], "==": [gap, below]}[relation.rel_op]
    return tuple(map(Condition, found))


def fixed(values: Mapping[str, int]) -> dict[str, Index]:
    return {name: Index(value) for name, value in values.items()}


def value_of(index: Index, values: Mapping[str, int]) -> int:
    """The index at these values. A parameter that has none may be anything, and is taken as 0."""
    if not index.parts:
        return index.constant
    names = [unknown for unknown in index.unknowns() if isinstance(unknown, str)]
    return index.substitute({name: Index(values.get(name, 0)) for name in names}).constant


def small_values(conditions: Sequence[Condition], names: Iterable[str] = ()) -> Iterator[dict[str, int]]:
    """Values that satisfy the conditions, smallest first. They are tried, so some may be missed."""
    listed = sorted({*names, *parameters_in(*conditions)})
    bounds = {sign * (abs(c.index.constant) + step) for c in conditions for step in (0, 1) for sign in (1, -1)}
    candidates = sorted({*range(7), *bounds}, key=lambda value: (value < 0, abs(value)))
    for reach in range(len(candidates)):
        newest = candidates[reach]
        fresh = (
            v for v in product(candidates[: reach + 1], repeat=len(listed)) if newest in v or not (listed or reach)
        )
        for chosen in sorted(islice(fresh, 20_000), key=lambda chosen: sum(map(abs, chosen))):
            values = dict(zip(listed, chosen))
            try:
                if all(value_of(condition.index, values) >= 0 for condition in conditions):
                    yield values
            except Rejected:  # a power too large to write
                continue
