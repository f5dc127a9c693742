"""A whole collection of results, as one web page or as a handout."""

from collections.abc import Sequence
from typing import Any

from tcheck.display import graphs, pages
from tcheck.display.cards import Card, card_of
from tcheck.results import Graph, Result, Section, listing


def document(ending: str, title: str, graph: Graph, results: Sequence[Result], definitions: Sequence[Section]) -> str:
    """`results` includes the cited statements, which the graph marks as such."""
    cards = [_card(result, graph) for result in results]
    statuses = {card.id: card.status for card in cards}
    kinds = dict.fromkeys(["verified", "failed", "blocked", "undecided", "cited"])
    counts = [(status, count) for status in kinds if (count := list(statuses.values()).count(status))]
    remarks = [(card, s.lines) for card in cards for s in card.sections if s.title == "A referee's remark"]
    drawing = pages.picture(graphs.svg(graph, statuses)) if ending == ".html" else _drawing(graph)
    return pages.render(
        f"report{ending}",
        title=title,
        cards=cards,
        counts=counts,
        entries=graph.entries,
        statuses=statuses,
        definitions=definitions,
        remarks=remarks,
        graph=drawing,
    )


def _card(result: Result, graph: Graph) -> Card:
    entry = graph.entries[result.id]
    if entry.cited:
        users = [other.name for other in graph.entries.values() if result.id in other.uses]
        note = "taken on trust" + (f" by {listing(users)}" if users else "")
        return Card(f"{result.name}: {result.title}", "cited", result._statements, (), result.id, (), note)
    card = card_of(result)
    return card._replace(uses=entry.uses, sections=[section for section in card.sections if section.title != "Uses"])


def _drawing(graph: Graph) -> dict[str, Any]:
    """Graphviz's layout, in points, for LaTeX's own picture environment."""
    drawing = graphs.laid_out(graph)

    def place(text: str) -> tuple[int, ...]:
        return tuple(round(float(number)) for number in text.removeprefix("e,").split(","))

    nodes = [(entry, *place(drawing.get_node(id_).attr["pos"])) for id_, entry in graph.entries.items()]
    curves = []
    for edge in drawing.edges():
        tip, *path = map(place, edge.attr["pos"].split())
        corners = [*path[::3], tip]
        curves += [(*a, (a[0] + b[0]) // 2, (a[1] + b[1]) // 2, *b) for a, b in zip(corners, corners[1:])]
    return {"size": place(drawing.graph_attr["bb"])[2:], "nodes": nodes, "curves": curves}
