"""Rich output for Jupyter, Quarto and MyST."""

from tcheck.display import graphs, pages, tex
from tcheck.display.cards import Card, card_of
from tcheck.results import Graph, Line, Results


def html(shown: object) -> str:
    if isinstance(shown, Graph):
        return pages.render("notebook.html", graph=pages.picture(graphs.svg(shown)), cards=[], table=False)
    return pages.render("notebook.html", graph=None, cards=_cards(shown), table=isinstance(shown, Results))


def latex(shown: object) -> str:
    rows = []
    for card in _cards(shown):
        heading = " ".join(filter(None, [card.title, card.status and f"({card.status})", card.note]))
        rows += [rf"\textbf{{{tex.text(heading)}}}", *map(_row, card.lines)]
    return "$\\begin{array}{l}\n" + " \\\\\n".join(rows) + "\n\\end{array}$"


def _cards(shown: object) -> list[Card]:
    return list(map(card_of, shown)) if isinstance(shown, Results) else [card_of(shown)]


def _row(line: Line) -> str:
    words = rf"\text{{{tex.text(line.words)} }}" if line.words else "{}"
    return words + (tex.math(line.formula).replace(r"\allowbreak", "") if line.formula else "")
