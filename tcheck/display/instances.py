"""Words a result at fixed parameters."""

from dataclasses import replace

from tcheck.core.language import Span
from tcheck.display.rendering import Renderer, renderer_for
from tcheck.display.statements import result_of, ring_lines
from tcheck.printing.formulas import LEFT_OUT, bracketed, chain_formula, fill, formulas_of, join, name, signed_sum
from tcheck.records import Line, Result, Section
from tcheck.running.instances import Instance, Part
from tcheck.running.runner import Checked
from tcheck.theory.notation import numbered

LONGEST_WRITTEN_OUT = 1500  # characters


def instance_result(checked: Checked, instance: Instance) -> Result:
    renderer, ring = renderer_for(checked.declaration), ring_lines(checked.declaration.ring)
    sections = [_section(part, ring, renderer) for part in instance.parts]
    return replace(result_of(checked), **vars(instance.outcome), instance=instance.values, _instance=sections)


def _section(part: Part, ring: list[Line], renderer: Renderer) -> Section:
    lines = [Line("", renderer.statement(part.supposed, part.conclusion, None)), *ring]
    for label, chosen in part.examples.items():
        shown = renderer.pointwise([chosen], numbered(chosen.inputs))[1]
        lines.append(Line("Take for example", fill("%s(x) = %s", "%s(x) = %s", name(label), shown)))
    if isinstance(span := part.conclusion.children()[1], Span) and part.claim:
        lines += _combination(part, span, renderer)
    if part.claim:
        written = chain_formula(part.claim.relations)
        if len(written.text) < LONGEST_WRITTEN_OUT and LEFT_OUT not in written.text:
            lines.append(Line("Written out:", written))
        lines.append(Line("Decided again, with nothing symbolic: verified"))
    title = ", ".join(f"{key} = {value}" for key, value in sorted(part.values.items()))
    return Section(f"At {title}" if title else "Written out", lines)


def _combination(part: Part, span: Span, renderer: Renderer) -> list[Line]:
    outer, shown, maps = renderer.function(span.outer), [], []
    for position, (weight, entries) in enumerate(part.combination, 1):
        label = name(f"L{position}")
        shown.append((weight, fill("%s∘%s", r"%s \circ %s", outer, label)))
        maps.append(Line("", fill("%s(x) = %s", "%s(x) = %s", label, bracketed(join(formulas_of(entries))))))
    return [Line("The function is the combination", signed_sum(shown)), *maps]
