"""A result at fixed parameters."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

from tcheck.api.limits import clock_for
from tcheck.api.networks import network
from tcheck.core.language import Maximum, Member, Net
from tcheck.networks.maxima import PIECES
from tcheck.results import Line, Result, Section
from tcheck.syntax.errors import InputError
from tcheck.theory.instances import instance
from tcheck.theory.integers import value_of
from tcheck.theory.runner import Checked


def instance_of(checked: Checked, at: Mapping[Any, int], timeout: float | None) -> Result:
    if not all(isinstance(value, Integral) for value in at.values()):
        raise InputError("the parameters of an instance are integers, as in at={'a': 1, 'b': 2}")
    result = instance(checked, {str(name): int(value) for name, value in at.items()}, clock_for(timeout))
    if not result or result.instance is None:
        return result
    theorem = checked.theorems[-1]
    match theorem.conclusion:
        case Member(Maximum(size), Net()) if not any(isinstance(h, Member) for h in theorem.hypotheses):
            inputs = value_of(size, result.instance)
            return replace(result, _instance=[*result._instance, Section("The network", _network_lines(inputs))])
    return result


def _network_lines(inputs: int) -> list[Line]:
    if inputs not in [piece.inputs for piece in PIECES]:
        return [Line("`tcheck network N` builds the shallowest network for MAX_N that fits its limits.")]
    return [*map(Line, repr(network(inputs)).splitlines()), Line(f"`tcheck network {inputs} --output FILE` saves it.")]
