"""Looks for a point at which an identity that the kernel refused is false."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from tcheck.common.clock import Clock, OutOfTime
from tcheck.core.language import Condition, Equal, parameters_in, side_conditions, substitute, variables_in
from tcheck.core.runs import Evaluation
from tcheck.deciding import outcome_of
from tcheck.records import Counterexample, Point
from tcheck.theory.integers import fixed, small_values
from tcheck.theory.notation import numbered
from tcheck.theory.setting import Unproved

INSTANCES_TRIED = 40
MOST_INPUTS = 500


def false_at(error: Unproved, clock: Clock) -> Counterexample | None:
    """The smallest parameters, and a point, at which the two sides differ."""
    names = parameters_in(error.identity)
    lengths = [Condition(length) for _, length in error.cut]
    conditions = [*error.conditions, *side_conditions(error.identity), *lengths]
    tried: list[dict[str, int]] = []
    if variables_in(error.identity):
        return None
    with suppress(OutOfTime):
        for values in islice(small_values(conditions, names), 20 * INSTANCES_TRIED):
            own = {name: value for name, value in values.items() if name in names}
            if own not in tried and len(tried) < INSTANCES_TRIED:
                tried.append(own)
                if found := _differ(substitute(error.identity, fixed(own)), own, clock):
                    return found
    return None


def _differ(identity: Equal, values: dict[str, int], clock: Clock) -> Counterexample | None:
    if identity.function.inputs.constant > MOST_INPUTS:
        return None
    cut = numbered(identity.function.inputs)
    claim = Evaluation(cut).claim(identity.function, identity.other)
    found = outcome_of(claim, clock).counterexample
    if found is None:
        return None
    point = Point.of({label: found.point.get(label, 0) for label, _ in cut})  # the claim may leave some inputs out
    return replace(found, point=point, parameters=values)
