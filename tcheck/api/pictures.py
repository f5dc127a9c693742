"""Pictures. Each function returns a matplotlib Figure, and needs the extra `plot`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from types import ModuleType
from typing import Any

from tcheck.common.clock import Clock, OutOfTime
from tcheck.common.errors import InputError
from tcheck.common.extras import optional
from tcheck.networks.model import Network
from tcheck.printing.formulas import formulas_of, variables_of
from tcheck.reading.foreign_numbers import exact_number
from tcheck.reading.inputs import Inputs
from tcheck.reading.substitution import substituted
from tcheck.records import Result, Verdict

MOST_DRAWN_NEURONS = 200
DRAWING_SECONDS = 30


def _plots() -> ModuleType:
    optional("matplotlib", "plot", "drawing")
    from tcheck.display import plots

    return plots


def plot_counterexample(failed: Verdict | Result, *, along: Any = None) -> Any:
    """Both sides of a failed claim, as one variable moves through the counterexample."""
    found = failed.counterexample
    if found is None or found._claim is None or not found.point:
        raise InputError(f"there is no counterexample point to draw: the status is {failed.status}")
    if along is not None and str(along) not in found.point:
        raise InputError(f"{along} is not a variable here; choose one of {', '.join(found.point)}")
    title = failed.claim if isinstance(failed, Verdict) else f"{failed.name}: {failed.title}"
    return _plots().counterexample(title, found, found._claim, None if along is None else str(along))


def plot_regions(expression: Any, *, at: Mapping[Any, Any] = {}, limits: Sequence[Any] = (-2, 2)) -> Any:
    """The linear regions of a function on a square. `at` fixes all its variables but two."""
    inputs = Inputs()
    text, term = inputs.expression(expression)
    fixed = {str(name): exact_number(value) for name, value in at.items()}
    names = variables_of([term])
    free = [name for name in names if name not in fixed]
    if len(free) != 2 or not fixed.keys() <= set(names):
        raise InputError(
            f"a plane needs two free variables; of {', '.join(names)}, fix the others with at={{name: value}}"
        )
    low, high = (Fraction(exact_number(end)) for end in limits)
    if low >= high:
        raise InputError("limits must be (low, high), with low < high")
    title = (text or formulas_of([term])[0].text) + (
        f"\nat {', '.join(f'{name} = {value}' for name, value in fixed.items())}" if fixed else ""
    )
    plane = substituted(term, fixed, inputs.reader.scope)
    try:
        return _plots().regions(title, plane, free, low, high, Clock(DRAWING_SECONDS))
    except OutOfTime:
        raise InputError("the function has too many regions to draw; narrow the limits") from None


def plot_network(network: Network) -> Any:
    """The neurons and weights of a small network."""
    if network.neurons + len(network.inputs) > MOST_DRAWN_NEURONS or not network.inputs:
        raise InputError(f"a drawing needs an input, and holds at most {MOST_DRAWN_NEURONS} neurons and inputs")
    return _plots().network(network)


def plot_depth(largest: int = 1000) -> Any:
    """Hidden layers against n up to `largest`, for the binary tree and for Corollary 61."""
    if not isinstance(largest, int) or not 5 <= largest <= 10**30:
        raise InputError("give a whole number from 5 to 10^30 for the largest n")
    return _plots().depth(largest)
