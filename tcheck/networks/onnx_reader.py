"""Reads an ONNX graph by running it on one sample of unknowns, after the ONNX operator specification."""

import os
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from math import prod
from typing import Any

import numpy
import onnx
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper

from tcheck.common.errors import MOST_VARIABLES, InputError, printable, shortened
from tcheck.common.files import Path, name_of, read_bytes
from tcheck.networks.layers import Layer
from tcheck.networks.loading import binary
from tcheck.networks.wiring import CONSTANT, Signal, Wiring

MOST_BYTES = 100 * 10**6
FLOATS = (onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE)
OPERATORS = (
    "Gemm MatMul Add Sub Mul Div Neg Relu LeakyRelu PRelu Clip Abs Max Min Flatten Reshape Transpose Squeeze Unsqueeze "
    "Concat Gather ReduceSum Shape Identity Cast Constant Scaler"
)
REQUIRED_INPUTS = {"Gemm": 2, "Clip": 1, "Squeeze": 1, "ReduceSum": 1}  # of any other operator, all are


def read(path: Path) -> tuple[int, list[Layer]]:
    """The number of inputs, and the layers. The outputs of the graph are numbered in a row."""
    try:
        graph = onnx.load_model_from_string(read_bytes(path, MOST_BYTES)).graph
    except DecodeError:
        raise InputError(f"{name_of(path)} is not an ONNX file; export the model again") from None
    try:
        return _Run(graph, path).network()
    except InputError as error:
        raise InputError(f"{name_of(path)}: {error}") from None
    except (ValueError, KeyError, IndexError, TypeError, OSError, onnx.checker.ValidationError) as error:
        raise InputError(
            f"{name_of(path)} is not a valid ONNX graph: {shortened(printable(str(error)), 150)}"
        ) from None


def _signals(array: Any) -> Any:
    """Constants stay NumPy's own arrays until they meet an unknown."""
    return array if array.dtype == object else _each(lambda number: Signal(weights={CONSTANT: binary(number)}), array)


def _each(function: Callable[..., Signal], *arrays: Any) -> Any:
    return numpy.asarray(numpy.frompyfunc(function, len(arrays), 1)(*arrays), object)


def _times(first: Signal, second: Signal) -> Signal:
    for factor, other in ((first.constant, second), (second.constant, first)):
        if factor is not None:
            return Signal([(factor, other)])
    raise InputError("it multiplies two values that depend on the input, which is not piecewise linear")


def _over(first: Signal, second: Signal) -> Signal:
    if not second.constant:
        raise InputError("it divides by zero, or by a value that depends on the input")
    return Signal([(1 / Fraction(second.constant), first)])


def _sum(array: Any, axis: int) -> Any:
    rows = numpy.moveaxis(array, axis, -1)
    totals = [Signal([(1, signal) for signal in row]) for row in rows.reshape(-1, rows.shape[-1])]
    return numpy.array(totals, object).reshape(rows.shape[:-1])


def _product(left: Any, right: Any) -> Any:
    if right.ndim == 1:
        return _product(left, right[:, None])[..., 0]
    if left.ndim == 1:
        return _product(left[None, :], right)[..., 0, :]
    if left.shape[-1] != right.shape[-2]:
        raise ValueError("the shapes of a product do not fit")
    return _sum(_each(_times, left[..., :, :, None], right[..., None, :, :]), -2)


class _Run:
    def __init__(self, graph: Any, path: Path) -> None:
        self.graph = graph
        folder = os.path.dirname(os.fspath(path))  # PyTorch puts large weights in a file beside the model
        self.values = {tensor.name: numpy_helper.to_array(tensor, folder) for tensor in graph.initializer}
        shapes = {given.name: _shape(given) for given in graph.input if given.name not in self.values}
        count = sum(map(prod, shapes.values()))
        if not 0 < count <= MOST_VARIABLES or not graph.output:
            raise InputError(f"a network needs an output, and from 1 to {MOST_VARIABLES:,} inputs")
        self.wiring = Wiring(count)
        unknowns = iter(self.wiring.inputs)
        for name, shape in shapes.items():
            self.values[name] = numpy.array([next(unknowns) for _ in range(prod(shape))], object).reshape(shape)

    def network(self) -> tuple[int, list[Layer]]:
        for node in self.graph.node:
            if node.op_type not in OPERATORS.split() or node.domain not in ("", "ai.onnx", "ai.onnx.ml"):
                known = OPERATORS.replace(" ", ", ")
                raise InputError(
                    f"the operator {shortened(printable(node.op_type))} cannot be read; tcheck reads {known}"
                )
        for node in self.graph.node:
            given = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
            if not all(node.input[: REQUIRED_INPUTS.get(node.op_type)]):
                raise ValueError(f"an input of its {node.op_type} is missing")
            args = [self.values[name] if name else None for name in node.input]
            moved = _rearranged(node.op_type, args, given)
            self.values[node.output[0]] = (
                self._computed(node.op_type, args, given) if moved is None else numpy.asarray(moved)
            )
        outputs = [signal for output in self.graph.output for signal in _signals(self.values[output.name]).flat]
        return len(self.wiring.inputs), self.wiring.layers(outputs)

    def _computed(self, operator: str, args: list[Any], given: dict[str, Any]) -> Any:
        wiring = self.wiring
        if "axis" in given or args[0].dtype.kind in "iub":
            raise InputError(f"its {operator} works on integers, or broadcasts in the manner of old versions")
        if operator == "ReduceSum":
            axes = given.get("axes", args[1] if args[1:] else None)
            axes = list(range(args[0].ndim) if axes is None or not len(axes) else axes)
            if given.get("noop_with_empty_axes"):
                raise InputError("noop_with_empty_axes cannot be read")
            total = reduce(lambda array, axis: numpy.expand_dims(_sum(array, axis), axis), axes, _signals(args[0]))
            return total if given.get("keepdims", 1) else total.squeeze(tuple(axes))
        signals: list[Any] = [None if arg is None else _signals(arg) for arg in args]
        x, *others = signals
        match operator:
            case "Gemm":
                total = _product(x.T if given.get("transA") else x, others[0].T if given.get("transB") else others[0])
                alpha, beta = (binary(given.get(name, 1)) for name in ("alpha", "beta"))
                shift = others[1] if others[1:] and others[1] is not None else _signals(numpy.zeros(()))
                return _each(lambda own, added: Signal([(alpha, own), (beta, added)]), total, shift)
            case "MatMul":
                return _product(x, others[0])
            case "Add" | "Sub":
                return _each(lambda a, b: Signal([(1, a), (1 if operator == "Add" else -1, b)]), x, others[0])
            case "Mul" | "Div":
                return _each(_times if operator == "Mul" else _over, x, others[0])
            case "Max" | "Min":
                return reduce(partial(_each, partial(wiring.maximum, side=1 if operator == "Max" else -1)), others, x)
            case "Clip":
                for name, side, bound in zip(("min", "max"), (1, -1), [*args[1:], None, None]):
                    bound = numpy.asarray(given[name]) if name in given else bound
                    if bound is not None and (bound.dtype == object or bound != -side * numpy.inf):
                        x = _each(partial(wiring.maximum, side=side), x, _signals(bound))
                return x
            case "Scaler":
                offsets, scales = (_signals(numpy.asarray(given[name])) for name in ("offset", "scale"))
                return _each(lambda a, offset, scale: _times(scale, Signal([(1, a), (-1, offset)])), x, offsets, scales)
            case "Neg":
                return _each(lambda a: Signal([(-1, a)]), x)
            case "Relu":
                return _each(wiring.relu, x)
        default = -1.0 if operator == "Abs" else given.get("alpha", numpy.float32(0.01))
        slopes = others[0] if operator == "PRelu" else _signals(numpy.asarray(default))
        return _each(
            lambda a, slope: Signal([(1, wiring.relu(a)), (-1, _times(slope, wiring.relu(Signal([(-1, a)]))))]),
            x,
            slopes,
        )


def _shape(given: Any) -> list[int]:
    """Of one sample: a first axis of no fixed size is the batch."""
    tensor = given.type.tensor_type
    sizes = [dimension.dim_value for dimension in tensor.shape.dim]
    if (
        tensor.elem_type not in (*FLOATS, onnx.TensorProto.FLOAT16)
        or not tensor.HasField("shape")
        or 0 in sizes[1:]
        or sizes == [0]
    ):
        raise InputError(
            f"the input {shortened(printable(given.name))} must hold floats, in a fixed shape after the batch axis"
        )
    return [max(size, 1) for size in sizes]


def _rearranged(operator: str, args: list[Any], given: dict[str, Any]) -> Any:
    """The result of an operator that only moves values about; None for any other."""
    x: Any = args[0] if args else None
    axis = given.get("axis", 0)
    axes: Any = given.get("axes", args[1] if args[1:] else None)
    match operator:
        case "Constant":
            ((name, value),) = given.items()
            return numpy_helper.to_array(value) if name == "value" else value
        case "Identity":
            return x
        case "Cast":
            if x.dtype == object and given["to"] not in FLOATS:
                raise InputError("a Cast to anything but float or double rounds, and is not piecewise linear")
            return x if x.dtype == object else x.astype(helper.tensor_dtype_to_np_dtype(given["to"]))
        case "Shape":
            return numpy.array(x.shape[given.get("start", 0) : given.get("end")], "int64")
        case "Flatten":
            return x.reshape(prod(x.shape[: given.get("axis", 1)]), -1)
        case "Reshape":
            return x.reshape([size or (0 if given.get("allowzero") else x.shape[k]) for k, size in enumerate(args[1])])
        case "Transpose":
            return x.transpose(given.get("perm"))
        case "Squeeze":
            return x.squeeze(None if axes is None else tuple(axes))
        case "Unsqueeze":
            return numpy.expand_dims(x, tuple(axes))
        case "Concat":
            return numpy.concatenate(list(map(_signals, args)) if any(a.dtype == object for a in args) else args, axis)
        case "Gather":
            return numpy.take(x, args[1], axis)
    return None
