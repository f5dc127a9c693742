"""Exercises that accept every correct answer."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from tcheck.common.clock import Clock, OutOfTime
from tcheck.common.errors import InputError, shortened
from tcheck.core.forms import ONE, Atoms
from tcheck.core.terms import Relation, Term, subterms
from tcheck.deciding import unread, verdict_on
from tcheck.printing.formulas import formulas_of, variables_of
from tcheck.reading.inputs import Inputs, several
from tcheck.reading.substitution import substituted
from tcheck.reading.written import Assumption, Written
from tcheck.records import FAILED, NOT_PROVED, Verdict


class Question(NamedTuple):
    """An exercise as it is read."""

    inputs: Inputs
    target: Term
    assumed: list[Assumption]
    through: Term | None


@dataclass(frozen=True, repr=False)
class Exercise:
    target: Any
    relus: int | None
    hidden_layers: int | None
    through: Any
    assume: tuple[Any, ...]

    def __post_init__(self) -> None:
        if self.through is not None and (self.relus, self.hidden_layers) != (None, None):
            raise InputError("`through` asks for a linear map, which has no relus; give one or the other")
        self._question(Clock())  # a slip in the question shows now, not when a student answers

    def _question(self, clock: Clock) -> Question:
        """All of it is read before the answer, which can then define none of its names."""
        inputs = Inputs(clock)
        _, target = inputs.expression(self.target)
        through = None if self.through is None else Inputs(clock).expression(self.through)[1]
        return Question(inputs, target, inputs.assumptions(self.assume), through)


def graded(exercise: Exercise, answer: Any, clock: Clock) -> Verdict:
    try:
        question = exercise._question(clock)
        with question.inputs.by_name():
            given, fault = _read_answer(exercise, question, answer)
    except OutOfTime:
        return unread("the answer")
    written = Written("", (Relation(question.target, "==", given),), tuple(question.assumed))
    if fault:
        return Verdict(status=FAILED, failure=NOT_PROVED, reason=fault, _written=written)
    return verdict_on(written, clock)


def _read_answer(exercise: Exercise, question: Question, answer: Any) -> tuple[Term, str]:
    """What must equal the target, and what is wrong with its form."""
    inputs, target, _, through = question
    if answer is None or answer is Ellipsis:
        return target, "there is no answer yet"
    if through is None:
        _, given = inputs.expression(answer)
        return given, _fault_in_network(exercise, given)
    slots = variables_of([through])
    entries = [term for entry in several(answer) for _, term in inputs.expressions(entry)]
    return substituted(through, dict(zip(slots, entries)), inputs.reader.scope), _fault_in_map(entries, slots)


def _fault_in_network(exercise: Exercise, answer: Term) -> str:
    if exercise.relus is None and exercise.hidden_layers is None:
        return ""
    depth: dict[Term, int] = {}
    bends = [term for term in subterms([answer]) if term.kind not in ("sum", "variable")]
    for term in bends:
        with_zero = len(term.args) == 2 and any(a.kind == "sum" and not a.args and not a.constant for a in term.args)
        if term.kind == "min" or not with_zero:
            return f"only relu may bend the answer, and it uses {shortened(formulas_of([term])[0].text)}"
    for term in subterms([answer]):
        depth[term] = max((depth[arg] for arg in term.args), default=0) + (term.kind not in ("sum", "variable"))
    if exercise.relus is not None and len(bends) > exercise.relus:
        return f"the answer uses {len(bends)} relus, and at most {exercise.relus} may be used"
    if exercise.hidden_layers is not None and depth[answer] > exercise.hidden_layers:
        return f"the answer nests relu {depth[answer]} deep, and at most {exercise.hidden_layers} may be used"
    return ""


def _fault_in_map(entries: list[Term], slots: list[str]) -> str:
    if len(entries) != len(slots):
        return f"the map needs {len(slots)} linear forms, one for each of {', '.join(slots)}, and has {len(entries)}"
    atoms = Atoms()
    normal = atoms.normalise(entries)
    for position, entry in enumerate(entries, 1):
        if any(atom == ONE or atom in atoms.arguments for atom, _ in normal[entry][0]):
            return f"entry {position}, {shortened(formulas_of([entry])[0].text)}, is not linear"
    return ""
