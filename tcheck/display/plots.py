"""Pictures, with matplotlib. Floats appear only here, after the exact work is done."""

import io
import textwrap
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from matplotlib import colormaps
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from tcheck.common.clock import Clock
from tcheck.common.errors import printable, shortened
from tcheck.common.numbers import write_number
from tcheck.core.forms import ONE, Atoms, Form, combine_scaled, unit
from tcheck.core.terms import COMPARE, Claim, Term, evaluate
from tcheck.display.descriptions import title_of
from tcheck.networks.maxima import chapter_depth, tree_depth
from tcheck.networks.model import Network
from tcheck.printing.formulas import formulas_of, terms_of
from tcheck.records import Counterexample
from tcheck.search.cells import cells_of
from tcheck.search.region import Region

BLUE, ORANGE, RED, GREY = "#0b57b5", "#e08a00", "#cf222e", "#57606a"
Corner = tuple[Fraction, Fraction]


class Picture(Figure):
    """A figure that a notebook shows once, with no pyplot state behind it."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def _axes(title: str, size: tuple[float, float] = (7, 4.2)) -> tuple[Any, Any]:
    figure = Picture(figsize=size, dpi=110, layout="constrained")
    axes = figure.add_subplot()
    axes.set_title("\n".join(textwrap.fill(_literal(line, 100), int(size[0] * 9.5)) for line in title.splitlines()))
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _literal(text: str, length: int = 40) -> str:
    return shortened(printable(text), length).replace("$", r"\$")  # or matplotlib would read it as mathematics


def counterexample(title: str, found: Counterexample, claim: Claim, along: str | None) -> Any:
    ((left, sign, right),) = claim.relations

    def sides(name: str, offsets: Sequence[Fraction]) -> list[list[Any]]:
        return [evaluate([left, right], found.point | {name: found.point[name] + step}) for step in offsets]

    def variety(name: str) -> tuple[int, int]:
        values = sides(name, [Fraction(step, 2) for step in range(-4, 5)])
        return len({COMPARE[sign](*pair) for pair in values}), len({value for pair in values for value in pair})

    along = along or max(list(found.point)[:40], key=variety)
    centre, reach = found.point[along], Fraction(3)

    def allows(step: Fraction) -> bool:
        return all(assumption.holds_at(found.point | {along: centre + step}) for assumption in claim.assumptions)

    for _ in range(12):  # zoom in until a narrow failure is wide enough to see
        near = sides(along, list(filter(allows, [reach / 12, -reach / 12])))
        if found.left == found.right or not near or not all(COMPARE[sign](*pair) for pair in near):
            break
        reach /= 5
    offsets = [reach * step / 240 for step in range(-240, 241)]
    values, xs = sides(along, offsets), [float(centre + step) for step in offsets]
    lefts, rights = ([float(pair[side]) for pair in values] for side in (0, 1))
    allowed = list(map(allows, offsets))
    figure, axes = _axes(title)
    axes.plot(
        xs,
        lefts,
        color=BLUE,
        linewidth=2.5,
        label=f"left side ({shortened(write_number(found.left), 20)} at the point)",
    )
    axes.plot(
        xs,
        rights,
        "--",
        color=ORANGE,
        linewidth=2.5,
        label=f"right side ({shortened(write_number(found.right), 20)} at the point)",
    )
    wrong = [inside and not COMPARE[sign](*pair) for inside, pair in zip(allowed, values)]
    axes.fill_between(xs, lefts, rights, where=wrong, color=RED, alpha=0.15, linewidth=0, label="where it fails")
    if not all(allowed):
        outside, height = [not inside for inside in allowed], axes.get_xaxis_transform()
        axes.fill_between(
            xs,
            0,
            1,
            where=outside,
            transform=height,
            color=GREY,
            alpha=0.12,
            linewidth=0,
            label="outside the assumptions",
        )
    axes.plot([float(centre)] * 2, [float(found.left), float(found.right)], "o:", color=RED, label="counterexample")
    others = ", ".join(f"{name} = {write_number(value)}" for name, value in found.point.items() if name != along)
    axes.set_xlabel(_literal(along + (f"   (with {others})" if others else ""), 80))
    axes.legend(frameon=False)
    return figure


def regions(title: str, term: Term, names: Sequence[str], low: Fraction, high: Fraction, clock: Clock) -> Any:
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
    for piece, cell in cells_of(atoms, form, Region(clock.tick).within([(wall, True) for wall in walls])):
        polygon = [(low, low), (high, low), (high, high), (low, high)]
        for wall, _ in cell.facts:
            polygon = _clipped(polygon, *[dict(wall).get(atom, 0) for atom in (x, y, ONE)])
        pieces.setdefault(piece, []).append(polygon)
    figure, axes = _axes(title, (5.6, 5.6))
    for position, (piece, polygons) in enumerate(pieces.items()):
        colour = colormaps["Set3"](position % 12)
        for polygon in polygons:
            axes.fill(*zip(*[map(float, corner) for corner in polygon]), color=colour, linewidth=0.5)
        area, centre = max(map(_area_and_centre, polygons))
        if len(pieces) <= 24 and area > float(high - low) ** 2 / 100:
            (label,) = formulas_of(terms_of(atoms, [piece], below))
            axes.text(*centre, _literal(label.text.replace("*", ""), 24), ha="center", va="center")
    ends = float(low), float(high)
    axes.set(xlim=ends, ylim=ends, xlabel=_literal(names[0]), ylabel=_literal(names[1]), aspect="equal")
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


def network(shown: Network) -> Any:
    sizes = [len(shown.inputs), *[layer.size for layer in shown.layers]]
    figure, axes = _axes(title_of(shown), (7, min(8, max(3, 0.3 * max(sizes)))))

    def place(column: int, row: int) -> tuple[float, float]:
        return column, ((sizes[column] - 1) / 2 - row) * min(2.5, max(sizes) / sizes[column])

    for column, layer in enumerate(shown.layers):
        segments = [(place(column, source), place(column + 1, row)) for row, source, _ in layer.weights]
        colours = [BLUE if weight > 0 else ORANGE for *_, weight in layer.weights]
        axes.add_collection(LineCollection(segments, colors=colours, linewidths=1.1, alpha=0.7))
        for (start, end), (*_, weight) in zip(segments if shown.neurons <= 6 else [], layer.weights):
            middle = [0.3 * a + 0.7 * b if column == 0 else (a + b) / 2 for a, b in zip(start, end)]
            axes.text(*middle, write_number(weight), ha="center", va="center", bbox={"color": "white", "pad": 1})
    for column, size in enumerate(sizes):
        hidden = 0 < column < len(sizes) - 1
        for row in range(size):
            axes.plot(
                *place(column, row),
                "o",
                markersize=min(13, 350 / max(sizes)),
                color=GREY,
                markerfacecolor=GREY if hidden else "white",
            )
    for row, name in enumerate(shown.inputs):
        axes.annotate(
            _literal(name, 12), place(0, row), xytext=(-12, 0), textcoords="offset points", ha="right", va="center"
        )
    axes.set_xticks(range(len(sizes)), ["inputs", *[f"{size} ReLU" for size in sizes[1:-1]], "output"])
    axes.tick_params(length=0, labelleft=False)
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.margins(0.1, 0.06)
    keys = [
        Line2D([], [], color=colour, label=f"{sign} weight")
        for colour, sign in ((BLUE, "positive"), (ORANGE, "negative"))
    ]
    figure.legend(handles=keys, frameon=False, loc="outside lower center", ncols=2)
    return figure


def depth(largest: int) -> Any:
    steps = {n + more for k in range(largest.bit_length() + 1) for n in (2**k, 3**k + 2) for more in (0, 1)}
    sizes = sorted(n for n in {4, largest, *steps} if 4 <= n <= largest)
    figure, axes = _axes("Hidden layers for the maximum of n numbers")
    tree, chapter = list(map(tree_depth, sizes)), list(map(chapter_depth, sizes))
    axes.step(
        sizes, tree, "--", where="post", color=ORANGE, linewidth=2.5, label=r"binary tree: $\lceil \log_2 n \rceil$"
    )
    axes.step(
        sizes,
        chapter,
        where="post",
        color=BLUE,
        linewidth=2.5,
        label=r"Corollary 61: $\lceil \log_3 (n - 2) \rceil + 1$",
    )
    axes.set(xscale="log", xlabel="n", ylabel="hidden layers")
    if largest <= 10**4:
        axes.set_xticks([3**k + 2 for k in range(1, 9) if 3**k + 2 <= largest])
        axes.xaxis.set_major_formatter(ScalarFormatter())
        axes.minorticks_off()
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="y", alpha=0.25)
    axes.legend(frameon=False)
    return figure
