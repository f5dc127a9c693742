"""Explains a checked result from the notes that its tactics left."""

import inspect
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tcheck.common.clock import Clock
from tcheck.core import terms
from tcheck.core.kernel import Theorem
from tcheck.core.language import Rows
from tcheck.core.terms import Claim, Rational, Relation, Term
from tcheck.deciding import outcome_of
from tcheck.display.rendering import Renderer, renderer_for
from tcheck.printing.formulas import chain_formula, fill, formulas_of, join, name, signed_sum
from tcheck.records import Line, Section
from tcheck.running.runner import Checked
from tcheck.theory.declarations import Declaration
from tcheck.theory.notation import terms_of_function
from tcheck.theory.setting import Chosen, Concluded, Decided, Note


def definition_sections(declarations: Sequence[Declaration]) -> list[Section]:
    """The definitions that the results have in view, by their headings."""
    renderer = renderer_for(*declarations)
    lines: dict[str, list[Line]] = defaultdict(list)
    for definition in renderer.in_order():
        lines[definition.heading or "Other notation"] += renderer.definition(definition)
    return [Section(heading, own) for heading, own in sorted(lines.items())]


def explanation(checked: Checked) -> list[Section]:
    declaration, notes, used = checked.declaration, checked.notes, checked.used
    renderer = renderer_for(declaration)
    for claim in declaration.claims:
        renderer.statement(*claim)
    steps = dict.fromkeys(tuple(_lines(note, renderer)) for note in notes)  # a repeated step is told once
    argument = [line for step in steps for line in step]
    legend = {line: None for note in notes if isinstance(note, Decided) for line in _legend(note.theorem, renderer)}
    notation = [line for lines in renderer.spelt_out().values() for line in lines]
    idea = " ".join((inspect.getdoc(declaration.proof) or "").split())
    sections = [
        Section("Notation", [*notation, *legend]),
        Section(
            "Uses",
            [Line(f"{other.name}: {other.title}" + " (cited)" * (other.proof is None)) for other in used]
            or [Line("No other result.")],
        ),
        Section("Proof", [Line(idea)] * bool(idea) + argument),
        Section("A referee's remark", [Line(declaration.remark)] * bool(declaration.remark)),
    ]
    return [section for section in sections if section.lines]


def _lines(note: Note, renderer: Renderer) -> Iterator[Line]:
    if isinstance(note, Concluded):
        yield Line(note.how, renderer.judgement(note.theorem.conclusion, note.cut))
    elif isinstance(note, Chosen):
        inputs, value = renderer.pointwise([note.inner], note.cut)
        yield Line("The linear map for", fill("%s:", "%s:", renderer.function(note.function, note.cut)))
        yield Line("", fill("L: %s ↦ %s", r"L\colon %s \mapsto %s", inputs, value))
    elif cut := note.theorem.detail.pieces:
        stated, decided = (
            renderer.judgement(note.theorem.conclusion, cut),
            chain_formula(note.theorem.detail.claim.relations),
        )
        if stated.text != decided.text:
            yield Line("Identity:", stated)
        if decided.text:
            yield Line("Decided for all reals:", decided)
        if note.cases and [relation.right.kind for relation in note.theorem.detail.claim.relations] == ["sum"]:
            yield from _cancellations(note, renderer)


def _legend(theorem: Theorem, renderer: Renderer) -> Iterator[Line]:
    for run in theorem.detail.runs:
        entries = name(run.label)
        if isinstance(run.source, Rows):
            entries = fill("%s*(%s)", "%s^{*}(%s)", renderer.function(run.source.function), entries)
        if run.largest in terms.subterms(theorem.detail.claim.sides()):
            yield Line(
                "One real unknown, for any length:",
                fill("%s = max(%s)", r"%s = \max(%s)", name(run.largest.name), entries),
            )


def _cancellations(note: Decided, renderer: Renderer) -> Iterator[Line]:
    """In each case, the named terms of the right side that the engine proves equal."""
    (relation,), cut = note.theorem.detail.claim.relations, note.theorem.detail.pieces
    labels = [label for label, _ in cut]
    right = relation.right
    fitting = [d for d in renderer.functions if d.cut == cut and not d.parameters]
    by_text = {formulas_of(terms_of_function(d.function))[0].text: name(d.name) for d in fitting}
    written = formulas_of(right.args)
    names = {term: by_text.get(formula.text, formula) for term, formula in zip(right.args, written)}
    for largest in note.cases:
        top = terms.variable(largest)
        assumed = tuple(Relation(top, ">=", terms.variable(o)) for o in note.cases if o != largest and o in labels)
        groups: dict[Term, list[tuple[Rational, Term]]] = defaultdict(list)
        for weight, term in zip(right.weights, right.args):
            groups[next((g for g in groups if _equal(g, term, assumed)), term)].append((weight, term))
        totals = {leader: sum(weight for weight, _ in members) for leader, members in groups.items()}
        gone = [join([names[t] for _, t in groups[g]], " = ", " = ") for g, total in totals.items() if total == 0]
        rest = [(total, leader) for leader, total in totals.items() if total]
        yield Line(f"Case {largest} is the largest of {', '.join(note.cases)}:")
        if gone:
            yield Line("  equal terms cancel:", join(gone, ";  ", r";\quad "))
        if _equal(terms.linear(rest, right.constant), relation.left, assumed):
            left = signed_sum([(total, names[leader]) for total, leader in rest], right.constant)
            yield Line("  what is left:", fill("%s = %s", "%s = %s", left, formulas_of([relation.left])[0]))


def _equal(first: Term, second: Term, assumed: tuple[Relation, ...]) -> bool:
    return bool(outcome_of(Claim((Relation(first, "==", second),), assumed), Clock()))
