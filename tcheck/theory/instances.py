"""One instance of a result: written out, and decided again with nothing symbolic."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tcheck.clock import Clock, OutOfTime
from tcheck.core import terms
from tcheck.core.indices import parameter
from tcheck.core.kernel import Theorem
from tcheck.core.language import (
    Condition,
    Equal,
    Function,
    Hypothesis,
    Matrix,
    Member,
    Net,
    Span,
    Variable,
    compose,
    parameters_in,
    substitute,
    variables_in,
)
from tcheck.core.runs import Evaluation
from tcheck.core.terms import Claim, Rejected, Relation, Term
from tcheck.results import FAILED, OUT_OF_TIME, UNDECIDED, Counterexample, Line, Result, Section
from tcheck.search.engine import Disproved, decide
from tcheck.search.links import Link, prove_by_links
from tcheck.search.points import Refuted
from tcheck.syntax.errors import InputError
from tcheck.syntax.formulas import bracketed, chain_of, fill, formulas_of, join, name, signed_sum, terms_of
from tcheck.theory.extraction import Circuit, Circuits, Extraction, Witness
from tcheck.theory.index_formulas import conditions_formula
from tcheck.theory.integers import fixed, value_of
from tcheck.theory.notation import numbered, terms_of_function
from tcheck.theory.rendering import Renderer
from tcheck.theory.runner import Checked

MOST_INPUTS = 200
MOST_COUNTED = 30
FEW_TERMS = 20  # a longer combination is decided along the steps that built it


def instance(checked: Checked, at: Mapping[str, int], clock: Clock) -> Result:
    """Raises InputError for values outside the hypotheses, or for an instance too large to write out."""
    result, renderer = checked.result, Renderer(checked.declaration.definitions())
    if not result:
        return result
    try:
        values = _completed(checked, at)
        parts = [_Instance(t, own, renderer) for t in checked.theorems for own in _counted(t, values)]
        sections = [part.write() for part in parts]
        for part, section in zip(parts, sections):
            if found := part.counterexample(clock):
                return replace(result, status=FAILED, reason="the instance is false", counterexample=found)
            section.lines.extend([Line("Decided again, with nothing symbolic: verified")] * bool(part.claim))
    except Rejected as error:
        raise InputError(f"the instance is too large to write out: {error}") from None
    except OutOfTime:
        return replace(result, status=UNDECIDED, reason=f"the instance ran {OUT_OF_TIME}", instance=dict(at))
    return replace(result, instance=values, _instance=sections)


def _completed(checked: Checked, at: Mapping[str, int]) -> dict[str, int]:
    """The values, with each dimension that was left out taken from the statement's function."""
    title = checked.declaration.name
    mentioned = [parameters_in(theorem.conclusion, *theorem.hypotheses) for theorem in checked.theorems]
    known, shared = set().union(*mentioned), set.intersection(*mentioned)
    if unknown := sorted(at.keys() - known):
        raise InputError(f"{title} has no parameter {unknown[0]}; it has {', '.join(sorted(known)) or 'none'}")
    values = dict(at)
    for hypothesis in [h for theorem in checked.theorems for h in theorem.hypotheses]:
        if isinstance(hypothesis, Member) and isinstance(hypothesis.function, Variable):
            natural = hypothesis.of.outer.inputs if isinstance(hypothesis.of, Span) else hypothesis.function.outputs
            for dimension in shared - values.keys():
                if (
                    hypothesis.function.inputs == parameter(dimension)
                    and parameters_in(Condition(natural)) <= values.keys()
                ):
                    values[dimension] = value_of(natural, values)
    if missing := sorted(shared - values.keys()):
        raise InputError(f"{title} also needs a value for {', '.join(missing)}; add one such as {missing[0]}=1")
    for condition in [h for theorem in checked.theorems for h in theorem.hypotheses if isinstance(h, Condition)]:
        if parameters_in(condition) <= values.keys() and value_of(condition.index, values) < 0:
            raise InputError(f"{title} is stated for {conditions_formula([condition])}; these values are outside that")
    return dict(sorted(values.items()))


def _counted(theorem: Theorem, values: dict[str, int]) -> Iterator[dict[str, int]]:
    """The values; or, for a statement with a counter of its own, the values with each count."""
    own = sorted(parameters_in(theorem.conclusion, *theorem.hypotheses) - values.keys())
    if not own:
        yield values
        return
    conditions = [h.index for h in theorem.hypotheses if isinstance(h, Condition)]
    counted = [values | {own[0]: count} for count in range(MOST_COUNTED + 1)]
    fitting = [each for each in counted if all(value_of(index, each) >= 0 for index in conditions)]
    if len(own) > 1 or counted[-1] in fitting:
        raise InputError(f"the instance is too large to write out: it has too many values of {', '.join(own)}")
    yield from fitting


class _Instance:
    def __init__(self, theorem: Theorem, values: dict[str, int], renderer: Renderer) -> None:
        self.theorem, self.values, self.renderer = theorem, values, renderer
        self.circuits = Circuits()
        self.claim: Claim | None = None
        self.lines: list[Line] = []
        self.links: list[Link] = []

    def write(self) -> Section:
        premises = [h for h in self.theorem.hypotheses if isinstance(h, Equal | Member)]
        stated = [substitute(part, fixed(self.values)) for part in (*premises, self.theorem.conclusion)]
        *supposed, conclusion = stated
        self.lines.append(Line("", self.renderer.statement(supposed, conclusion, None)))
        arbitrary = all(isinstance(h, Member) and isinstance(h.function, Variable) for h in supposed)
        about_depth = isinstance(conclusion, Member) and not isinstance(conclusion.of, Span)
        if arbitrary and not about_depth:
            sizes = [part.inputs.constant for s in stated for part in s.contents if isinstance(part, Function)]
            if max(sizes) > MOST_INPUTS:
                raise InputError(f"the instance is too large to write out: it has more than {MOST_INPUTS} inputs")
            self._write_out(premises, supposed, conclusion)
        title = ", ".join(f"{key} = {value}" for key, value in sorted(self.values.items()))
        return Section(f"At {title}" if title else "Written out", self.lines)

    def _write_out(
        self, premises: Sequence[Hypothesis], supposed: Sequence[Equal | Member], conclusion: Equal | Member
    ) -> None:
        functions: dict[str, Function] = {}
        given: dict[Hypothesis, Witness] = {}
        for premise, hypothesis in zip(premises, supposed):
            (label,) = variables_in(hypothesis.function)
            functions[label], given[premise] = self._example(label, *hypothesis.children())
        conclusion = substitute(conclusion, {}, functions)
        left = terms_of_function(conclusion.function)
        if isinstance(conclusion, Equal):
            right = terms_of_function(conclusion.other)
        else:
            span: Span = conclusion.children()[1]
            right = [self._combination(span, given)]
        self.claim = Claim(tuple(Relation(one, "==", other) for one, other in zip(left, right)))
        written = chain_of(self.claim.relations)
        if len(written.text) < 1500 and "…" not in written.text:
            self.lines.append(Line("Written out:", written))

    def _example(self, label: str, function: Function, of: Span | Net) -> tuple[Function, Witness]:
        """An example of an arbitrary member, with its witness."""
        outer = of.outer if isinstance(of, Span) else None
        inputs, outputs = function.inputs.constant, (outer.inputs if outer else function.outputs).constant
        plain = outer is not None and inputs == outputs
        rows = [[0] * (inputs + 1) for _ in range(outputs)]
        for position, row in enumerate(rows if inputs else ()):
            row[position % inputs] += 1
            row[(position + 1) % inputs] -= 0 if plain else 2 + position // inputs
        matrix, circuit = Matrix(tuple(map(tuple, rows))), self.circuits.affine(rows)
        chosen = compose(outer, matrix) if outer else matrix
        shown = self.renderer.pointwise([chosen], numbered(chosen.inputs))[1]
        self.lines.append(Line("Take for example", fill("%s(x) = %s", "%s(x) = %s", name(label), shown)))
        return chosen, [(1, circuit)] if outer else circuit

    def _combination(self, span: Span, given: Mapping[Hypothesis, Witness]) -> Term:
        extraction, outer = Extraction(self.circuits), self.renderer.function(span.outer)
        witness = extraction.witness(self.theorem, self.values, given)
        shown, maps = [], []
        for position, (weight, circuit) in enumerate(witness, 1):
            label, entries = name(f"L{position}"), formulas_of(self._entries(circuit))
            shown.append((weight, fill("%s∘%s", r"%s \circ %s", outer, label)))
            maps.append(Line("", fill("%s(x) = %s", "%s(x) = %s", label, bracketed(join(entries)))))
        self.lines += [Line("The function is the combination", signed_sum(shown)), *maps]
        if len(witness) > FEW_TERMS:
            self.links = [
                Link(weight, self._sum(old, [(1, inner)]), self._sum(new, image))
                for weight, old, inner, new, image in extraction.expansions
            ]
        return self._sum(span.outer, witness)

    def _sum(self, outer: Function, witness: Witness) -> Term:
        evaluation = Evaluation(())
        parts: list[Any] = [(w, *evaluation.apply(outer, self._entries(own))) for w, own in witness]
        return terms.linear(parts)

    def counterexample(self, clock: Clock) -> Counterexample | None:
        """None once the core has accepted a proof of the instance. The links only guide the search."""
        if self.claim is None:
            return None
        with suppress(Refuted):
            if self.links:
                prove_by_links(self.claim.relations[0], self.links, clock)
                return None
        outcome = decide(self.claim, clock)
        return Counterexample.of(self.claim, *outcome, self.values) if isinstance(outcome, Disproved) else None

    def _entries(self, circuit: Circuit) -> tuple[Term, ...]:
        return tuple(terms_of(self.circuits.atoms, [form], below)[0] for form, below in circuit)
