"""Proofs to and from JSON. docs/formats.md describes the file. Nothing read here is trusted."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from tcheck.clock import deep_recursion
from tcheck.core import steps
from tcheck.core.forms import ONE, Atoms, Form, combine, unit
from tcheck.core.steps import Step
from tcheck.core.terms import Rejected
from tcheck.syntax.numbers import write_number

FORMAT, VERSION = "tcheck-proof", 1

# A shape is a named kind, [shape] for a list, or (constructor, shape, ...) for a fixed sequence.
_FACT = (tuple, "form", "flag")
_WEIGHTS = [(tuple, _FACT, "integer")]
_LATTICE = (
    steps.Lattice,
    ["form"],
    [(tuple, "integer", ["position"])],
    [(tuple, "position", "integer")],
    [(tuple, "position", "position")],
)
_STEPS: dict[str, tuple[Any, ...]] = {
    "cancel": (steps.Cancel,),
    "refute": (steps.Refute, _WEIGHTS),
    "both": (steps.Both, "step", "step"),
    "split": (steps.Split, ["form"], ["step"]),
    "prune": (steps.Prune, [(steps.Order, "form", "form", _WEIGHTS)], [(tuple, "atom", ["position"])], [_FACT], "step"),
    "flatten": (steps.Flatten, ["atom"], "step"),
    "add": (steps.Add, "integer", [(tuple, "integer", "form")], ["step"]),
    "sort": (steps.Sort, ["atom"], "step"),
    "zero-one": (steps.ZeroOne, "integer", _LATTICE, ["step"]),
    "lemma": (steps.Lemma, (steps.Goal, "form", "sign"), [_FACT], "step"),
}
_NAMES = {shape[0]: name for name, shape in _STEPS.items()}


class Malformed(Exception):
    pass


def encode(atoms: Atoms, proofs: Sequence[Step]) -> dict[str, Any]:
    writer = _Writer(atoms)
    with deep_recursion():
        roots = writer.write(["step"], proofs)
    return {**writer.tables, "roots": roots}


def decode(atoms: Atoms, data: Any) -> Sequence[Step]:
    """Raises Malformed for what is no proof at all, and Rejected for a proof about other variables."""
    if not isinstance(data, dict) or not all(
        isinstance(data.get(k), list) for k in ("atoms", "forms", "steps", "roots")
    ):
        raise Malformed("it needs the lists atoms, forms, steps and roots")
    return _Reader(atoms, data).read(["step"], data["roots"])


class _Writer:
    def __init__(self, atoms: Atoms) -> None:
        self.atoms = atoms
        self.names = {atom: name for name, atom in atoms.variables.items()}
        self.tables: dict[str, list[Any]] = {"atoms": [None], "forms": [], "steps": []}
        self.positions: dict[tuple[str, Any], int] = {("atom", ONE): 0}

    def write(self, shape: Any, value: Any) -> Any:
        if isinstance(shape, list):
            return [self.write(shape[0], item) for item in value]
        if isinstance(shape, tuple):
            return [self.write(part, item) for part, item in zip(shape[1:], value)]
        if shape not in ("atom", "form", "step"):
            return write_number(value) if shape == "integer" else value
        key = shape, id(value) if shape == "step" else value
        if key not in self.positions:
            entry = self._entry(shape, value)
            self.positions[key] = len(self.tables[shape + "s"])
            self.tables[shape + "s"].append(entry)
        return self.positions[key]

    def _entry(self, kind: str, value: Any) -> Any:
        if kind == "atom":
            return self.names[value] if value in self.names else self.write(["form"], self.atoms.arguments[value])
        if kind == "form":
            return self.write([(tuple, "atom", "integer")], sorted(value))
        return [_NAMES[type(value)], *self.write(_STEPS[_NAMES[type(value)]], value)]


class _Reader:
    def __init__(self, atoms: Atoms, data: dict[str, Any]) -> None:
        self.written_forms = data["forms"]
        self.atoms = [ONE]
        self.forms: dict[int, Form] = {}
        self.steps: list[Step] = []
        _expect(data["atoms"][:1] == [None], "the first atom is null, for the constant 1")
        for entry in data["atoms"][1:]:
            self.atoms.append(self._atom(atoms, entry))
        for entry in data["steps"]:
            _expect(isinstance(entry, list) and entry and str(entry[0]) in _STEPS, "a step has no known name")
            self.steps.append(self.read(_STEPS[entry[0]], entry[1:]))

    def _atom(self, atoms: Atoms, entry: Any) -> int:
        if isinstance(entry, str):
            if entry not in atoms.variables:
                raise Rejected(f"the proof uses a variable {entry!r}, which the claim does not have")
            return atoms.variables[entry]
        args = frozenset(self.read(["form"], entry))
        _expect(args, "a maximum has no arguments")
        node = max(normal := atoms.maximum(args), default=(ONE, 0))[0]
        if normal != unit(node) or node not in atoms.arguments:
            raise Rejected("a maximum of the proof is not in normal form")
        return node

    def read(self, shape: Any, value: Any) -> Any:
        if isinstance(shape, list):
            _expect(isinstance(value, list), "a list is missing")
            return tuple([self.read(shape[0], item) for item in value])
        if isinstance(shape, tuple):
            _expect(isinstance(value, list) and len(value) == len(shape) - 1, "an entry has the wrong length")
            parts = [self.read(part, item) for part, item in zip(shape[1:], value)]
            return tuple(parts) if shape[0] is tuple else shape[0](*parts)
        if shape == "integer":
            _expect(isinstance(value, str) and re.fullmatch("-?[0-9]+", value), "an integer is not a string of digits")
            return int(Decimal(value))
        if shape in ("flag", "sign"):
            _expect(type(value) is bool if shape == "flag" else value in ("==", ">=", ">"), f"a {shape} is wrong")
            return value
        _expect(type(value) is int and value >= 0, "a position is not a whole number")
        if shape == "position":
            return value
        table: Sequence[Any] = {"atom": self.atoms, "step": self.steps, "form": self.written_forms}[shape]
        _expect(value < len(table), f"{shape} {value} is used before it is given")
        if shape == "form" and value not in self.forms:
            pairs = self.read([(tuple, "atom", "integer")], table[value])
            self.forms[value] = combine([(weight, unit(atom)) for atom, weight in pairs])
        return self.forms[value] if shape == "form" else table[value]


def _expect(condition: object, reason: str) -> None:
    if not condition:
        raise Malformed(reason)
