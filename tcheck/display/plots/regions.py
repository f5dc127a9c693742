"""The linear regions of a function of two variables."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from matplotlib import colormaps

from tcheck.common.clock import Clock
from tcheck.core.forms import ONE, Atoms, Form, combine_scaled, unit
from tcheck.core.terms import Term
from tcheck.display.plots.figures import label, new_axes
from tcheck.printing.formulas import formulas_of, name, terms_of
from tcheck.records import Line
from tcheck.search.cells import cells_of
from tcheck.search.region import Region

MOST_LABELS = 24
Corner = tuple[Fraction, Fraction]


def draw(title: Sequence[Line], term: Term, names: Sequence[str], low: Fraction, high: Fraction, clock: Clock) -> Any:
    """`term` has no variables but the two names."""
    atoms = Atoms(clock.tick)
    x, y = map(atoms.variable, names)
    form, below = atoms.normalise([term])[term]
    walls = [
        combine_scaled([(sign, (unit(v), 1)), (-sign * end, (unit(ONE), 1))])[0]
        for v in (x, y)
        for sign, end in ((1, low), (-1, high))
    ]
    pieces: dict[Form, list[list[Corner]]] = {}
    for piece, cell in cells_of(atoms, form, Region(clock).within([(wall, True) for wall in walls])):
        polygon = [(low, low), (high, low), (high, high), (low, high)]
        for wall, _ in cell.facts:
            polygon = _clipped(polygon, *[dict(wall).get(atom, 0) for atom in (x, y, ONE)])
        pieces.setdefault(piece, []).append(polygon)
    figure, axes = new_axes(title, (5.6, 5.6))
    for position, (piece, polygons) in enumerate(pieces.items()):
        colour = colormaps["Set3"](position % 12)
        for polygon in polygons:
            axes.fill(*zip(*[map(float, corner) for corner in polygon]), color=colour, linewidth=0.5)
        area, centre = max(map(_area_and_centre, polygons))
        if len(pieces) <= MOST_LABELS and area > float(high - low) ** 2 / 100:
            (formula,) = formulas_of(terms_of(atoms, [piece], below))
            axes.text(*centre, label(formula, 24), ha="center", va="center")
    ends = float(low), float(high)
    axes.set(xlim=ends, ylim=ends, xlabel=label(name(names[0])), ylabel=label(name(names[1])), aspect="equal")
    return figure


def _clipped(polygon: list[Corner], a: int, b: int, c: int) -> list[Corner]:
    """The part of a convex polygon where ax + by + c >= 0."""
    kept = []
    for p, q in zip(polygon, polygon[1:] + polygon[:1]):
        here, there = a * p[0] + b * p[1] + c, a * q[0] + b * q[1] + c
        if here >= 0:
            kept.append(p)
        if here * there < 0:
            share = here / (here - there)
            kept.append((p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1])))
    return kept


def _area_and_centre(polygon: list[Corner]) -> tuple[float, tuple[float, ...]]:
    edges = [(p, q, p[0] * q[1] - q[0] * p[1]) for p, q in zip(polygon, polygon[1:] + polygon[:1])]
    twice = sum(cross for _, _, cross in edges)
    return float(twice / 2), tuple(
        float(sum((p[i] + q[i]) * cross for p, q, cross in edges) / (3 * twice)) for i in (0, 1)
    )
