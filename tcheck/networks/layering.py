"""Turns a circuit into layers with no skip connections.

A two-way maximum is one neuron: max(p, q) = q + relu(p - q). What later layers need of earlier ones
is carried through as relu(v) - relu(-v), or as relu(v) alone where v cannot be negative.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd

from tcheck.core.forms import ONE, Atoms, Form, Scaled, combine, minus, times, unit
from tcheck.networks.layers import Layer
from tcheck.search.splitting import direction

Row = dict[Form, int]  # weights on the neurons of one layer, each known by what it takes the relu of


def layered(atoms: Atoms, output: Scaled, inputs: Sequence[int]) -> tuple[Layer, ...]:
    # From here on a node's number stands for its neuron, not for its maximum.
    opened: dict[int, Form] = {}
    hinges: dict[int, Form] = {}

    def open_up(form: Form) -> Form:
        return combine([(weight, opened.get(atom) or unit(atom)) for atom, weight in form])

    for node in atoms.nodes_under([output[0]]):
        base, other = sorted(map(open_up, atoms.arguments[node]), key=lambda arg: (len(arg), sorted(arg)))
        hinges[node], opened[node] = minus(other, base), base | unit(node)
    needed, layers = [open_up(output[0])], []
    for height in range(max([atoms.height[atom] for atom, _ in needed[0]], default=0), 0, -1):
        lower = [frozenset([p for p in form if p[0] != ONE and atoms.height[p[0]] < height]) for form in needed]
        carried = _carry(lower, hinges)
        rows = []
        for form, rest in zip(needed, lower):
            row: Row = defaultdict(int, carried.get(rest, {}))
            for atom, weight in form:
                if atoms.height[atom] == height:
                    row[hinges[atom]] += weight
            rows.append({neuron: weight for neuron, weight in row.items() if weight})
        neurons = list({neuron: None for row in rows for neuron in row})
        layers.append(_layer(needed, rows, neurons))
        needed = neurons
    rows = [{unit(atom): weight for atom, weight in form if atom != ONE} for form in needed]
    layers.append(_layer(needed, rows, list(map(unit, inputs))))
    size, weights, biases = layers[0]
    last = Layer(
        size,
        tuple((row, column, _over(weight, output[1])) for row, column, weight in weights),
        tuple((row, _over(bias, output[1])) for row, bias in biases),
    )
    return (*reversed(layers[1:]), last)


def _over(value: Fraction | int, below: int) -> Fraction | int:
    return value // below if value % below == 0 else Fraction(value, below)


def _layer(forms: Sequence[Form], rows: Sequence[Row], columns: Sequence[Form]) -> Layer:
    position = {neuron: column for column, neuron in enumerate(columns)}
    weights = sorted((row, position[n], weight) for row, own in enumerate(rows) for n, weight in own.items())
    biases = [(row, value) for row, form in enumerate(forms) for atom, value in form if atom == ONE]
    return Layer(len(forms), tuple(weights), tuple(biases))


def _carry(forms: Iterable[Form], hinges: dict[int, Form]) -> dict[Form, Row]:
    """Neurons that pass these forms through a layer: by the form, or by the groups of atoms that they share."""
    distinct = [form for form in dict.fromkeys(forms) if form]
    columns = defaultdict(list)
    for position, form in enumerate(distinct):
        for atom, weight in form:
            columns[atom].append((position, weight))
    groups = defaultdict(list)  # atoms that always occur in one proportion travel as one
    for atom, column in columns.items():
        shape = direction(frozenset(column))
        groups[shape].append((atom, max(column)[1] // max(shape)[1]))
    by_group: dict[Form, Row] = {form: {} for form in distinct}
    for shape, members in groups.items():
        neurons = _neurons(frozenset(members), hinges)
        for position, weight in shape:
            by_group[distinct[position]] |= {neuron: weight * own for neuron, own in neurons.items()}
    by_form = {form: _neurons(form, hinges) for form in distinct}
    return min(by_group, by_form, key=lambda plan: len({neuron for row in plan.values() for neuron in row}))


def _neurons(form: Form, hinges: dict[int, Form]) -> Row:
    way = direction(form)
    scale = gcd(*[weight for _, weight in form]) * (1 if max(form)[1] > 0 else -1)
    if all(atom in hinges and weight > 0 for atom, weight in way):
        return {way: scale}
    return {way: scale, times(-1, way): -scale}
