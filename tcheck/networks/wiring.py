"""Neurons that may use any earlier ones, and their arrangement in layers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from tcheck.common.errors import InputError
from tcheck.core.terms import Rational
from tcheck.networks.layers import MOST_NEURONS, Layer

CONSTANT = -1


class Signal:
    """An affine combination of units, which are the inputs and then the neurons."""

    def __init__(
        self, parts: Iterable[tuple[Rational, "Signal"]] = (), weights: dict[int, Rational] | None = None
    ) -> None:
        total: dict[int, Rational] = defaultdict(int, weights or {})
        for factor, signal in parts:
            for unit, weight in signal.weights.items() if factor else ():
                total[unit] += factor * weight
        self.weights: dict[int, Rational] = {unit: weight for unit, weight in total.items() if weight}

    @property
    def constant(self) -> Rational | None:
        return self.weights.get(CONSTANT, 0) if self.weights.keys() <= {CONSTANT} else None


class Wiring:
    def __init__(self, inputs: int) -> None:
        self.inputs = [Signal(weights={unit: 1}) for unit in range(inputs)]
        self._depths = dict.fromkeys([CONSTANT, *range(inputs)], 0)
        self._neurons: dict[int, Signal] = {}

    def relu(self, signal: Signal) -> Signal:
        if (constant := signal.constant) is not None:
            return Signal(weights={CONSTANT: max(constant, 0)})
        if len(self._neurons) >= MOST_NEURONS:
            raise InputError(f"the network passes the limit of {MOST_NEURONS:,} neurons")
        unit = len(self.inputs) + len(self._neurons)
        self._neurons[unit], self._depths[unit] = signal, 1 + max(map(self._depths.__getitem__, signal.weights))
        return Signal(weights={unit: 1})

    def maximum(self, first: Signal, second: Signal, side: int = 1) -> Signal:
        """With side -1, the minimum."""
        return Signal([(1, second), (side, self.relu(Signal([(side, first), (-side, second)])))])

    def layers(self, outputs: Sequence[Signal]) -> list[Layer]:
        """A unit that a later layer needs is carried there: a neuron by one neuron, and an input by two."""
        depth = max(self._depths[unit] for signal in outputs for unit in (*signal.weights, CONSTANT))
        layers, rows = [], list(outputs)
        for level in range(depth, -1, -1):
            needed = (
                sorted({unit for row in rows for unit in row.weights} - {CONSTANT})
                if level
                else range(len(self.inputs))
            )
            columns: dict[int, list[tuple[int, int]]] = {}
            below: list[Signal] = []
            for unit in needed:
                sides = (1, -1) if level and unit not in self._neurons else (1,)
                columns[unit] = list(enumerate(sides, len(below)))
                own = level and self._depths[unit] == level
                below += [self._neurons[unit] if own else Signal(weights={unit: side}) for side in sides]
            weights = [
                (position, column, side * weight)
                for position, row in enumerate(rows)
                for unit, weight in row.weights.items()
                for column, side in columns.get(unit, ())
            ]
            biases = [(position, row.weights[CONSTANT]) for position, row in enumerate(rows) if CONSTANT in row.weights]
            layers.append(Layer(len(rows), tuple(weights), tuple(biases)))
            rows = below
        return layers[::-1]
