"""Layers as exact JSON, as NumPy matrices and as ONNX."""

import json
import os
import struct
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from tcheck.core.terms import Rational
from tcheck.syntax.errors import MOST_VARIABLES, InputError, shortened
from tcheck.syntax.extras import optional
from tcheck.syntax.files import Path, name_of, read_versioned, write_whole
from tcheck.syntax.numbers import read_number, write_number

FORMAT, VERSION = "tcheck-network", 1
MOST_NEURONS = 200_000
MOST_DENSE_ENTRIES = 250_000_000


class Layer(NamedTuple):
    size: int
    weights: tuple[tuple[int, int, Rational], ...]  # row, column, value; the others are zero
    biases: tuple[tuple[int, Rational], ...]


def writer_for(path: Path) -> Callable[[Path, Sequence[str], Sequence[Layer]], None]:
    ending = os.path.splitext(path)[1].lower()
    if ending == ".onnx":
        optional("onnx", "onnx", "writing ONNX")
    elif ending != ".json":
        raise InputError(f"cannot tell the format of {name_of(path)}; end its name with .json or .onnx")
    return _write_json if ending == ".json" else _write_onnx


def _write_json(path: Path, inputs: Sequence[str], layers: Sequence[Layer]) -> None:
    written = [
        {
            "size": layer.size,
            "weights": [[row, column, write_number(weight)] for row, column, weight in layer.weights],
            "biases": [[row, write_number(bias)] for row, bias in layer.biases],
        }
        for layer in layers
    ]
    write_whole(path, json.dumps({"format": FORMAT, "version": VERSION, "inputs": inputs, "layers": written}) + "\n")


def read(path: Path) -> tuple[tuple[str, ...], tuple[Layer, ...]]:
    data = read_versioned(path, FORMAT, VERSION)
    inputs, written = data.get("inputs"), data.get("layers")
    named = isinstance(inputs, list) and all(isinstance(name, str) and name for name in inputs)
    if not isinstance(inputs, list) or not named or len(set(inputs)) != len(inputs) or len(inputs) > MOST_VARIABLES:
        raise InputError(f'{name_of(path)}: "inputs" must list at most {MOST_VARIABLES:,} different names')
    if not isinstance(written, list) or not written:
        raise InputError(f'{name_of(path)}: "layers" must list at least one layer')
    layers: list[Layer] = []
    neurons = 0
    for position, layer in enumerate(written):
        try:
            layers.append(_layer(layer, layers[-1].size if layers else len(inputs)))
            neurons += layers[-1].size * (position < len(written) - 1)
            if max(neurons, layers[-1].size) > MOST_NEURONS:
                raise InputError(f"the network passes the limit of {MOST_NEURONS:,} neurons")
        except InputError as error:
            raise InputError(f"{name_of(path)}, layers[{position}]: {error}") from None
    return tuple(inputs), tuple(layers)


def _layer(data: Any, columns: int) -> Layer:
    if not isinstance(data, dict) or type(data.get("size")) is not int or data["size"] < 1 or "weights" not in data:
        raise InputError('a layer needs a positive "size" and its "weights"')
    size = data["size"]
    return Layer(size, _entries(data["weights"], (size, columns)), _entries(data.get("biases", []), (size,)))


def _entries(written: Any, shape: tuple[int, ...]) -> Any:
    if not isinstance(written, list):
        raise InputError('"weights" and "biases" must be lists')
    found: dict[tuple[int, ...], Rational] = {}
    for entry in written:
        fits = isinstance(entry, list) and len(entry) == len(shape) + 1
        if not fits or not all(type(index) is int and 0 <= index < size for index, size in zip(entry, shape)):
            bounds = " and ".join(map(str, shape))
            raise InputError(
                f"the entry {shortened(repr(entry))} needs indices from 0 and below {bounds}, then a number"
            )
        if tuple(entry[:-1]) in found:
            raise InputError(f"the place {entry[:-1]} is given twice; keep one")
        found[tuple(entry[:-1])] = read_number(entry[-1])
    return tuple((*place, value) for place, value in found.items())


def rounding(numbers: Iterable[Rational]) -> str:
    """What floating point does to these numbers; empty if float32 holds them all."""
    distinct = set(numbers)
    for code, precision in (("d", "float32 or float64"), ("f", "float32")):
        if inexact := sorted(number for number in distinct if not _holds(code, number)):
            return f"{shortened(write_number(inexact[-1]), 30)} is not exact in {precision}"
    return ""


def _holds(code: str, number: Rational) -> bool:
    try:
        return bool(struct.unpack(code, struct.pack(code, float(number)))[0] == number)
    except OverflowError:
        return False


def matrices(columns: int, layers: Sequence[Layer], dtype: Any) -> list[tuple[Any, Any]]:
    import numpy

    sizes = [columns, *[layer.size for layer in layers]]
    if (entries := sum(a * b for a, b in zip(sizes, sizes[1:]))) > MOST_DENSE_ENTRIES:
        raise InputError(
            f"dense matrices would have {entries:,} entries, past the limit of {MOST_DENSE_ENTRIES:,}; use JSON"
        )
    found = []
    try:
        with numpy.errstate(over="raise"):
            for before, layer in zip(sizes, layers):
                weights, biases = numpy.zeros((layer.size, before), dtype), numpy.zeros(layer.size, dtype)
                for row, column, weight in layer.weights:
                    weights[row, column] = weight
                for row, bias in layer.biases:
                    biases[row] = bias
                found.append((weights, biases))
    except (OverflowError, FloatingPointError):
        raise InputError(f"a weight is too large for {dtype}; use JSON, which is exact") from None
    return found


def _write_onnx(path: Path, inputs: Sequence[str], layers: Sequence[Layer]) -> None:
    from onnx import TensorProto, helper, numpy_helper

    nodes, constants, value = [], [], "input"
    for position, (weights, biases) in enumerate(matrices(len(inputs), layers, "float32"), 1):
        constants += [numpy_helper.from_array(weights, f"W{position}"), numpy_helper.from_array(biases, f"b{position}")]
        total = "output" if position == len(layers) else f"sum{position}"
        nodes.append(helper.make_node("Gemm", [value, f"W{position}", f"b{position}"], [total], transB=1))
        if position < len(layers):
            value = f"relu{position}"
            nodes.append(helper.make_node("Relu", [total], [value]))
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", size])]
        for name, size in (("input", len(inputs)), ("output", layers[-1].size))
    ]
    graph = helper.make_graph(nodes, "tcheck", ends[0], ends[1], constants, doc_string=f"inputs: {', '.join(inputs)}")
    model = helper.make_model(graph, producer_name="tcheck", ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    write_whole(path, model.SerializeToString())
