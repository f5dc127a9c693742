"""The dependency graph for Graphviz and Mermaid. Arrows point from a result to those that use it."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from tcheck.results import Graph
from tcheck.syntax.errors import printable

FILLS = {"verified": "#dcf2e0", "failed": "#fbdcd9", "blocked": "#fdf0cd", "undecided": "#e9def7"}


def anchor(id_: str) -> str:
    """A name for the result that is safe in a link, an element's id and a diagram."""
    return "r" + re.sub(r"[^A-Za-z0-9]", lambda match: f"_{ord(match[0]):x}_", id_)


def dot(graph: Graph, statuses: Mapping[str, str] | None = None) -> str:
    """With statuses, the nodes are coloured and link to their results."""
    lines = [
        "digraph results {",
        '  graph [bgcolor="transparent", ranksep=0.3, nodesep=0.15, pack=true, packmode="array_1"];',
        '  node [shape=box, style="rounded,filled", fillcolor="#eef1f5"];',
        '  node [fontname="Helvetica", fontsize=12, height=0.35];',
        '  edge [color="#7b8494", arrowsize=0.7];',
    ]
    for id_, entry in graph.entries.items():
        settings = {"label": entry.name + " (cited)" * entry.cited, "tooltip": entry.title}
        if entry.cited:
            settings |= {"style": "dashed,filled", "fillcolor": "white"}
        elif statuses:
            settings["fillcolor"] = FILLS[statuses[id_]]
        if statuses:
            settings |= {"href": f"#{anchor(id_)}", "id": f"node-{anchor(id_)}"}
        lines.append(f"  {_quoted(id_)} [{', '.join(f'{key}={_quoted(value)}' for key, value in settings.items())}];")
        for position, used in enumerate(entry.uses):
            staggered = len(entry.uses) > 3 and not graph.entries[used].uses and position % 3  # keeps it narrow
            lines.append(f"  {_quoted(used)} -> {_quoted(id_)}{f' [minlen={1 + position % 3}]' if staggered else ''};")
    return "\n".join([*lines, "}"])


def _quoted(text: str) -> str:
    escapes = {"\\": "&#92;", '"': "&quot;", "&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": " "}
    return f'"{printable(text).translate(str.maketrans(escapes))}"'


def laid_out(graph: Graph, statuses: Mapping[str, str] | None = None) -> Any:
    import pygraphviz

    drawing = pygraphviz.AGraph(string=dot(graph, statuses))
    with _no_font_warnings():
        drawing.layout("dot")
    return drawing


@contextmanager
def _no_font_warnings() -> Iterator[None]:
    """The Graphviz in pygraphviz's wheel grumbles about newer font settings, straight to file descriptor 2."""
    kept = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def svg(graph: Graph, statuses: Mapping[str, str] | None = None) -> str:
    document = laid_out(graph, statuses).draw(format="svg").decode()
    return document[document.index("<svg") :]


def mermaid(graph: Graph) -> str:
    lines = ["graph TD"]
    nodes = {id_: id_ if id_.isascii() and id_.isdigit() else anchor(id_) for id_ in graph.entries}
    for id_, entry in graph.entries.items():
        label = f"{entry.name}{' (cited)' * entry.cited}: {entry.title}"
        safe = re.sub(r"[^\w ,.:()-]", lambda match: f"#{ord(match[0])};", label)
        lines.append(f'  {nodes[id_]}["{safe}"]' + ":::cited" * entry.cited)
        lines += [f"  {nodes[used]} --> {nodes[id_]}" for used in entry.uses]
    return "\n".join([*lines, "  classDef cited stroke-dasharray: 5 5"])
