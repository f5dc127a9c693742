"""ReLU networks."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from numbers import Integral
from typing import Any

from tcheck.api.collection import Collection
from tcheck.api.inputs import Inputs
from tcheck.api.limits import clock_for
from tcheck.clock import DEFAULT_TIMEOUT, OutOfTime
from tcheck.core.kernel import Theorem
from tcheck.networks import building, files
from tcheck.networks.model import Network
from tcheck.syntax.errors import InputError
from tcheck.syntax.files import Path
from tcheck.syntax.numbers import read_decimal

_PIECES = {2: ("12", {}), 5: ("42", {}), 11: ("60", {"n": 2})}


def network(target: Any, *, timeout: float | None = None) -> Network:
    """A network for MAX_N, given the number N, or for an expression, given as text or sympy.

    A proof from the weights gets a few seconds' work, or `timeout` seconds if that is given. Rewriting
    an expression gets `timeout` seconds, 60 by default, and raises TimeoutError past them.
    """
    return build(target, timeout)


def build(target: Any, timeout: float | None, progress: Callable[[int], None] | None = None) -> Network:
    clock = clock_for(DEFAULT_TIMEOUT if timeout is None else timeout, progress)
    if isinstance(target, str) and (match := re.fullmatch(r"\s*(?:max_?)?(-?)([0-9]+)\s*", target, re.IGNORECASE)):
        target = read_decimal(match[2]) * (-1 if match[1] else 1)
    if isinstance(target, bool | float) or (isinstance(target, str) and re.fullmatch(r"[-\s0-9.,]+", target)):
        raise InputError(f"{target} is not a number of inputs; give a whole number N, or an expression")
    if isinstance(target, Integral):
        built, term = building.for_maximum(int(target), _derivation)
    else:
        inputs = Inputs()
        text, term = inputs.expression(target)
        try:
            built = building.for_expression(text, term, _derivation, clock)
        except OutOfTime:
            raise TimeoutError("out of time while rewriting the expression; allow a longer timeout") from None
    return building.checked(built, term, timeout, progress)


def load_network(path: Path) -> Network:
    """Read a network from the JSON file that `save` or `tcheck network --output` wrote."""
    return Network(*files.read(path))


@cache
def _derivation(inputs: int) -> tuple[Theorem, Mapping[str, int]]:
    id_, values = _PIECES[inputs]
    checked = Collection().check([id_])[-1]
    checked.result.require()
    return checked.theorems[0], values
