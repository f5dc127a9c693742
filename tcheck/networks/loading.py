"""Networks that come from elsewhere: files, arrays, and their use as functions in a claim."""

import os
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from tcheck.common.errors import InputError
from tcheck.common.extras import optional
from tcheck.common.files import Path
from tcheck.core.terms import Rational
from tcheck.networks import files
from tcheck.networks.layers import Layer
from tcheck.networks.model import Network
from tcheck.reading.frames import NetworkFunction
from tcheck.reading.scope import Scope, Value


def load(path: Path) -> Network:
    if not os.fspath(path).lower().endswith(".onnx"):
        return Network(*files.read(path))
    optional("onnx", "onnx", "reading ONNX")
    from tcheck.networks.onnx_reader import read

    return _numbered(*read(path))


def from_arrays(weights: Sequence[Any], biases: Sequence[Any]) -> Network:
    if not len(weights) == len(biases) > 0:
        raise InputError("give one matrix of weights and one vector of biases for each layer")
    layers: list[Layer] = []
    widths = []
    for position, (matrix, vector) in enumerate(zip(weights, biases)):
        try:
            rows = [list(map(binary, row)) for row in matrix]
            shifts = list(map(binary, vector))
        except TypeError:
            raise InputError(f"layer {position} needs a matrix and a vector of numbers") from None
        widths.append(layers[-1].size if layers else len(rows[0]) if rows else 0)
        if len(rows) != len(shifts) or {len(row) for row in rows} != {widths[-1]}:
            reason = (
                "W needs a row for each bias and a column for each input; transpose those of Keras and scikit-learn"
            )
            raise InputError(f"the shapes of layer {position} do not fit: {reason}")
        entries = [(i, j, weight) for i, row in enumerate(rows) for j, weight in enumerate(row) if weight]
        layers.append(Layer(len(rows), tuple(entries), tuple([pair for pair in enumerate(shifts) if pair[1]])))
    return _numbered(widths[0], layers)


def binary(number: Any) -> Rational:
    """A float as the fraction that it is."""
    plain = number.item() if hasattr(number, "item") and not getattr(number, "ndim", 0) else number
    try:
        above, below = plain.as_integer_ratio()
    except (ValueError, OverflowError):
        raise InputError(f"a weight is {plain}, which is no real number") from None
    except AttributeError:
        raise TypeError from None
    return int(above) if below == 1 else Fraction(int(above), int(below))


def _numbered(inputs: int, layers: Sequence[Layer]) -> Network:
    return Network(tuple([f"x{position}" for position in range(1, inputs + 1)]), tuple(layers))


def as_function(given: Any) -> NetworkFunction:
    if not isinstance(given, Network | str | os.PathLike):
        raise InputError("a network is a file's path, or what load_network, network_from_numpy or network returns")
    network = given if isinstance(given, Network) else load(given)
    return NetworkFunction(len(network.inputs), partial(_outputs, network))


def _outputs(network: Network, inputs: Sequence[Value], scope: Scope) -> list[Value]:
    return network._applied(
        inputs,
        lambda row, values: scope.linear([*row.parts(values), (1, row.bias)]),
        lambda value: scope.apply("relu", [value]),
    )
