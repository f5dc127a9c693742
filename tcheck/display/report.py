"""A whole collection of results, as one web page or as a handout."""

from collections import Counter
from collections.abc import Sequence

from tcheck.common.errors import listing
from tcheck.display import pages
from tcheck.display.cards import Card, card_of
from tcheck.display.layout import laid_out
from tcheck.records import Graph, Result, Section


def document(ending: str, title: str, graph: Graph, results: Sequence[Result], definitions: Sequence[Section]) -> str:
    """`results` includes the cited statements, which the graph marks as such."""
    cards = [_card(result, graph) for result in results]
    statuses = {card.id: card.status for card in cards}
    counts = list(Counter((card.status, card.label) for card in cards).items())
    remarks = [(card, s.lines) for card in cards for s in card.sections if s.title == "A referee's remark"]
    drawing = pages.picture(graph, {card.id: card.label for card in cards}) if ending == ".html" else laid_out(graph)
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
        return Card(
            f"{result.name}: {result.title}",
            "cited",
            [*result._statements, *result._own_notation],
            (),
            result.id,
            (),
            note,
            "cited",
        )
    card = card_of(result)
    return card._replace(uses=entry.uses, sections=[section for section in card.sections if section.title != "Uses"])
