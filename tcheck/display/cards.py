"""One shape for everything that is shown as mathematics. The HTML and LaTeX views only lay it out."""

from collections.abc import Sequence
from typing import NamedTuple

from tcheck.core.terms import Rational
from tcheck.display.trust import sections_of
from tcheck.results import (
    CertificateVerdict,
    Counterexample,
    Graph,
    Line,
    Outcome,
    Point,
    Result,
    Section,
    SpanVerdict,
    Verdict,
    listing,
)
from tcheck.syntax.formulas import Formula, bracketed, chain_of, fill, join, name, numeral, related, signed_sum


class Card(NamedTuple):
    title: str
    status: str  # a verdict's, "cited", or empty
    lines: Sequence[Line]
    sections: Sequence[Section] = ()  # the long explanation
    id: str = ""
    uses: Sequence[str] = ()
    note: str = ""  # shown beside the status


def card_of(shown: object) -> Card:
    match shown:
        case Result():
            instance = [line for section in shown._instance for line in (Line(f"{section.title}:"), *section.lines)]
            citing = f"citing {listing(cited.name for cited in shown._cited)}" if shown._cited else ""
            lines = [*shown._statements, *_why_not(shown), *instance]
            return Card(
                f"{shown.name}: {shown.title}", shown.status, lines, sections_of(shown), shown.id, shown.uses, citing
            )
        case Verdict():
            claim, named = shown._written.claim, shown._written.formulas()
            assumed = [Line("assuming", chain_of(claim.assumptions, named))] if claim.assumptions else []
            names = [Line("for all real", join(map(name, shown.variables)))] if shown and shown.variables else []
            return Card(
                "", shown.status, [Line("", chain_of(claim.relations, named)), *names, *assumed, *_why_not(shown)]
            )
        case SpanVerdict():
            return Card("", shown.status, _span_lines(shown))
        case CertificateVerdict():
            size = Formula(f"MAX_{shown.n}", rf"\mathrm{{MAX}}_{{{shown.n}}}")
            return Card(
                "", shown.status, [Line(f"{shown.terms:,} symmetrised terms add up to", size), *_why_not(shown)]
            )
        case Graph():
            return Card("Dependencies", "", list(map(Line, repr(shown).splitlines())))
    return Card(shown._title(), "", shown._lines())  # type: ignore[attr-defined]


def _why_not(outcome: Outcome) -> list[Line]:
    found = outcome.counterexample
    reason = list(map(Line, outcome.reason.splitlines()))
    if isinstance(outcome, Result) and outcome._false_identity:
        reason = [Line("This identity is false:", outcome._false_identity)]
    if found is None:
        return reason
    values = fill("%s, %s", r"\text{left} = %s, \quad \text{right} = %s", numeral(found.left), numeral(found.right))
    return [*reason, *[Line("Counterexample:", _place(found))] * bool(found.point), Line("Values there:", values)]


def _place(found: Counterexample) -> Formula:
    if found.parameters is None:
        return _point(found.point)
    entries = related(name("x"), "==", bracketed(join(map(numeral, found.point.values()))))
    return join([*_equations(found.parameters), entries], ", ", r",\ ")


def _point(point: Point) -> Formula:
    return join(_equations(point), ", ", r",\ ")


def _equations(values: dict[str, int] | Point) -> list[Formula]:
    return [related(name(key), "==", numeral(value)) for key, value in values.items()]


def _span_lines(span: SpanVerdict) -> list[Line]:
    target, *generators = span._formulas()
    if span.symmetric:
        generators = [
            fill("Σ %s", r"\sum_{\text{permutations}} %s", bracketed(g) if g.loose else g) for g in generators
        ]
    if span.coefficients is not None:
        used: list[tuple[Rational, Formula]] = [(c, g) for c, g in zip(span.coefficients, generators) if c]
        return [Line("", related(target, "==", signed_sum(used)))]
    claimed = fill("%s ∈ span(%s)", r"%s \in \operatorname{span}\{%s\}", target, join(generators))
    points = [
        Line("weight", fill("%s at %s", r"%s \ \text{at}\ %s", numeral(w), _point(p)))
        for w, p in span.obstruction or []
    ]
    return [Line("", claimed), *_why_not(span), *points]
