"""Rich output for Jupyter, Quarto and MyST."""

from tcheck.display import pages, tex
from tcheck.display.cards import Card, card_of
from tcheck.records import Graph, Line


def html(shown: object) -> str:
    if isinstance(shown, Graph):
        return pages.render("notebook.html", graph=pages.picture(shown), cards=[], table=False)
    return pages.render("notebook.html", graph=None, cards=_cards(shown), table=isinstance(shown, list))


def latex(shown: object) -> str:
    rows = []
    for card in _cards(shown):
        heading = " ".join(filter(None, [card.title, card.label and f"({card.label})", card.note]))
        rows += [rf"\textbf{{{tex.text(heading)}}}", *map(_row, card.lines)]
    return "$\\begin{array}{l}\n" + " \\\\\n".join(rows) + "\n\\end{array}$"


def _cards(shown: object) -> list[Card]:
    return list(map(card_of, shown)) if isinstance(shown, list) else [card_of(shown)]


def _row(line: Line) -> str:
    words = rf"\text{{{tex.text(line.words)} }}" if line.words else "{}"
    return words + (tex.math(line.formula).replace(r"\allowbreak", "") if line.formula else "")
