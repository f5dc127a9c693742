"""The network behind an instance of a depth result."""

from dataclasses import replace

from tcheck.common.clock import Clock
from tcheck.core.language import Maximum, Member, Net
from tcheck.display.descriptions import plain_lines
from tcheck.display.prose import with_names
from tcheck.networks import building
from tcheck.networks.maxima import GADGETS
from tcheck.records import Line, Result, Section
from tcheck.running.instances import Part


def with_network(result: Result, part: Part, clock: Clock) -> Result:
    match part.conclusion:
        case Member(Maximum(size), Net()) if not part.supposed:
            return replace(result, _instance=[*result._instance, Section("The network", _lines(size.constant, clock))])
    return result


def _lines(inputs: int, clock: Clock) -> list[Line]:
    if inputs not in [gadget.inputs for gadget in GADGETS]:
        return [
            with_names("The command tcheck network n builds the shallowest network for MAX_n that fits its limits."),
            Line("That may be deeper than this bound, even with --any-weights."),
        ]
    title, *facts = plain_lines(building.checked(*building.for_maximum(inputs), clock, patient=False))
    saving = f"The command tcheck network {inputs} --output FILE saves it."
    return [with_names(title), *[with_names(f"  {fact}") for fact in facts], Line(saving)]
