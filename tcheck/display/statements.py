"""Words a checked result: its statement, and why it failed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tcheck.core.indices import Index
from tcheck.core.kernel import Misused, Theorem
from tcheck.core.language import Condition, Hypothesis, Inverts, Reals, parameters_in
from tcheck.core.terms import Rejected
from tcheck.display.explanation import explanation
from tcheck.display.rendering import Renderer, renderer_for
from tcheck.printing.formulas import Formula, fill
from tcheck.printing.indices import conditions_formula
from tcheck.printing.to_sympy import sympy_equation
from tcheck.records import FALSE, Cited, Line, Result
from tcheck.running.runner import Checked, Fault
from tcheck.theory.declarations import Declaration
from tcheck.theory.integers import small_values
from tcheck.theory.setting import Decided, Note


def result_of(checked: Checked) -> Result:
    declaration, renderer = checked.declaration, renderer_for(checked.declaration)
    statements = statement_lines(declaration, checked.stated, renderer)
    own = [h for claim in declaration.claims for h in claim.hypotheses if isinstance(h, Condition)]
    supposed = [f for claim in declaration.claims for f in renderer.suppositions(claim.hypotheses, claim.conclusion)]
    result = Result(
        **vars(checked.outcome),
        id=declaration.id,
        kind=declaration.kind,
        title=declaration.title,
        uses=[other.id for other in checked.used if other.proof],
        seconds=checked.seconds,
        parameters=conditions_formula(list(dict.fromkeys([*declaration.conditions, *own]))).text,
        _statements=statements,
        _own_notation=renderer.own_notation(),
        _supposed=list(dict.fromkeys(supposed)),
        _cited=list(map(_cited, checked.cited)),
        _explain=partial(explanation, checked),
        _identities=partial(_identities, checked.notes),
    )
    return _with_fault(result, checked.fault, declaration, renderer) if checked.fault else result


def statement_lines(declaration: Declaration, theorems: Sequence[Theorem], renderer: Renderer) -> list[Line]:
    """From the theorems; with none, from the claims."""
    claimed = [((*declaration.conditions, *declaration.ring, *c.hypotheses), c.conclusion) for c in declaration.claims]
    stated = [(theorem.hypotheses, theorem.conclusion) for theorem in theorems] or claimed
    conditions = [[h for h in hypotheses if isinstance(h, Condition)] for hypotheses, _ in stated]
    shared = [c for c in conditions[0] if all(c in others for others in conditions)]
    lines = [Line("For all integers", fill("%s:", "%s:", conditions_formula(shared)))] if shared else []
    for (hypotheses, conclusion), own, claim in zip(stated, conditions, declaration.claims):
        formula = renderer.statement(hypotheses, conclusion, claim.cut)
        if extra := [c for c in own if c not in shared]:
            formula = fill("%s  for %s", r"%s \quad \text{for}\ %s", formula, conditions_formula(extra))
        lines.append(Line("", formula))
    return lines + ring_lines(stated[0][0])


def ring_lines(hypotheses: Sequence[Hypothesis]) -> list[Line]:
    if Reals() in hypotheses:
        return []
    dyadic = Formula("Z[1/2]", r"\mathbb{Z}[\frac{1}{2}]")
    return [Line("with all weights and biases in", dyadic if Inverts(2) in hypotheses else Formula("Z", r"\mathbb{Z}"))]


def _cited(declaration: Declaration) -> Cited:
    renderer = renderer_for(declaration)
    lines = statement_lines(declaration, (), renderer)
    return Cited(declaration.id, declaration.name, declaration.title, lines + renderer.own_notation())


def _identities(notes: Sequence[Note]) -> list[object]:
    decided = [note.theorem.detail.claim for note in notes if isinstance(note, Decided)]
    return [sympy_equation(relation) for claim in decided for relation in claim.relations]


def _with_fault(result: Result, fault: Fault, declaration: Declaration, renderer: Renderer) -> Result:
    error, place = fault
    if isinstance(error, Rejected):
        return replace(result, reason=f"rejected proof step ({place}): {_rejection(error, declaration, renderer)}")
    identity = renderer.judgement(error.identity, error.cut)
    if result.counterexample:
        step = "" if result.failure == FALSE else "the step "
        return replace(result, reason=f"{step}{identity} is false", _false_identity=identity)
    cause = "" if isinstance(error.cause, Misused) else f": {error.cause}"
    reason = f"rejected proof step ({place}): {identity} could not be proved for all parameters{cause}"
    return replace(result, reason=reason)


def _rejection(error: Rejected, declaration: Declaration, renderer: Renderer) -> str:
    if not isinstance(error, Misused):
        return str(error)
    words = str(error).format(*[renderer.anything(subject).text for subject in error.subjects])
    if isinstance(needed := error.subjects[0], Condition):
        names = parameters_in(needed)
        for values in small_values([*declaration.conditions, Condition(Index(-1) - needed.index)]):
            return words + (f" (try {', '.join(f'{n} = {values[n]}' for n in sorted(names))})" if names else "")
    return words
