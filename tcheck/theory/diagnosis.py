"""Says why a proof failed: a point where an identity is false, or the step that the kernel rejected."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from tcheck.clock import Clock, OutOfTime
from tcheck.core.indices import Index
from tcheck.core.kernel import Misused
from tcheck.core.language import Condition, Equal, parameters_in, side_conditions, substitute, variables_in
from tcheck.core.runs import Evaluation
from tcheck.core.terms import Rejected
from tcheck.results import Counterexample
from tcheck.search.engine import Disproved, decide
from tcheck.theory.integers import fixed, small_values
from tcheck.theory.notation import numbered
from tcheck.theory.rendering import Renderer
from tcheck.theory.setting import Unproved

INSTANCES_TRIED = 40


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
    if identity.function.inputs.constant > 500:
        return None
    cut = numbered(identity.function.inputs)
    claim = Evaluation(cut).claim(identity.function, identity.other)
    outcome = decide(claim, clock)
    if not isinstance(outcome, Disproved):
        return None
    point = {label: outcome.point.get(label, 0) for label, _ in cut}  # the claim may leave some inputs out
    return Counterexample.of(claim, point, outcome.violation, values)


def rejection(error: Rejected, conditions: Sequence[Condition], renderer: Renderer) -> str:
    if not isinstance(error, Misused):
        return str(error)
    words = str(error).format(*[renderer.anything(subject).text for subject in error.subjects])
    if isinstance(needed := error.subjects[0], Condition):
        names = parameters_in(needed)
        for values in small_values([*conditions, Condition(Index(-1) - needed.index)]):
            return words + (f" (try {', '.join(f'{n} = {values[n]}' for n in sorted(names))})" if names else "")
    return words
