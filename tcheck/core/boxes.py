"""Bounds a form over a box, by putting a line above or below each node for it, from the outside in.

A node is at least its argument a. And it is at most a + Σ relu(b - a) over its other arguments b, where each relu lies
below its chord on the range of b - a. Any choice of a, and any slope for the chord, would be correct.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import lcm

from tcheck.core.forms import ONE, Atoms, Form, combine, minus, times
from tcheck.core.steps import Fact
from tcheck.core.terms import require

SLOPE_BITS = 8  # the slopes of chords are multiples of 2^-8, so that all numbers stay integers

Range = tuple[Fraction, Fraction]


def box_of(facts: Iterable[Fact]) -> dict[int, Range]:
    """The range of each atom that the facts bound on both sides, by themselves."""
    lows: dict[int, list[Fraction]] = {}
    highs: dict[int, list[Fraction]] = {}
    for form, _ in facts:
        match [pair for pair in form if pair[0] != ONE]:
            case [(atom, weight)]:
                (lows if weight > 0 else highs).setdefault(atom, []).append(Fraction(-dict(form).get(ONE, 0), weight))
    return {atom: (max(lows[atom]), min(highs[atom])) for atom in lows if atom in highs}


class Bounds:
    """The lines for some nodes, which must be listed innermost first."""

    def __init__(self, atoms: Atoms, nodes: Iterable[int], box: Mapping[int, Range]) -> None:
        self.atoms = atoms
        self.scale = lcm(*[end.denominator for ends in box.values() for end in ends]) << SLOPE_BITS
        self._ends = {atom: (int(low * self.scale), int(high * self.scale)) for atom, (low, high) in box.items()}
        self._ends[ONE] = self.scale, self.scale
        self._lines: dict[int, tuple[Form, Form, int]] = {}  # below; above, and its offset; all times 2^SLOPE_BITS
        for node in nodes:
            atoms.tick()
            self._lines[node] = self._lines_for(sorted(atoms.arguments[node], key=sorted))

    def largest(self, form: Form) -> tuple[int, dict[int, int]]:
        """At least the form's largest value, scaled like the box; and the slopes of the line that shows it."""
        height = self.atoms.height
        top = max([height[atom] for atom, _ in form], default=0)
        shift, total = SLOPE_BITS * top, 0
        slopes = {atom: value << shift for atom, value in form}  # each layer takes one factor, and leaves an integer
        for layer in range(top, 0, -1):
            for node in [atom for atom in slopes if height[atom] == layer]:
                weight = slopes.pop(node) >> SLOPE_BITS
                below, above, offset = self._lines[node]
                total += max(weight, 0) * offset
                for atom, value in above if weight > 0 else below:
                    slopes[atom] = slopes.get(atom, 0) + weight * value
        require(all(atom in self._ends for atom in slopes), "bound: a variable has no range")
        total += sum([slope * self._ends[atom][slope > 0] for atom, slope in slopes.items()])
        return -(-total >> shift), slopes

    def _lines_for(self, args: list[Form]) -> tuple[Form, Form, int]:
        whole, base = 1 << SLOPE_BITS, args[0]
        ranges = {}
        for arg in args[1:]:
            low, high = ranges[base, arg] = self._range(minus(arg, base))
            ranges[arg, base] = -high, -low
            base = arg if low + high > 0 else base
        parts, offset = [(whole, base)], 0
        for arg in args:
            low, high = (0, 0) if arg is base else ranges.get((base, arg)) or self._range(minus(arg, base))
            if high > 0:
                slope = whole if low >= 0 else whole * high // (high - low)
                parts += [(slope, arg), (-slope, base)]
                offset += max(whole * max(end, 0) - slope * end for end in (low, high))
        return times(whole, base), combine(parts), offset

    def _range(self, form: Form) -> tuple[int, int]:
        return -self.largest(times(-1, form))[0], self.largest(form)[0]
