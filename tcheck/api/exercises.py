"""Exercises that accept every correct answer."""

from dataclasses import dataclass
from typing import Any

from tcheck.api.claims import judge
from tcheck.api.inputs import Inputs, several, verdict_on
from tcheck.clock import DEFAULT_TIMEOUT
from tcheck.core.forms import ONE, Atoms
from tcheck.core.terms import Claim, Relation, Term, subterms
from tcheck.results import FAILED, Line, Shown, Verdict
from tcheck.syntax.errors import InputError, shortened
from tcheck.syntax.formulas import chain_of, formulas_of, variables_of
from tcheck.syntax.reader import Written
from tcheck.syntax.substitution import substituted


def exercise(
    target: Any, *, relus: int | None = None, hidden_layers: int | None = None, through: Any = None, assume: Any = ()
) -> "Exercise":
    """Pose "write the target in another way".

    With `relus` or `hidden_layers`, the answer may bend only through relu, that often or that deep.
    With `through`, the answer is a linear map L with target = through(L(x)): a list of linear forms,
    one for each variable of `through`, in their natural order.
    """
    if through is not None and (relus, hidden_layers) != (None, None):
        raise InputError("`through` asks for a linear map, which has no relus; give one or the other")
    posed = Exercise(target, relus, hidden_layers, through, tuple(several(assume)))
    posed._lines()  # a slip in the question shows now, not when a student answers
    return posed


@dataclass(frozen=True, repr=False)
class Exercise(Shown):
    target: Any
    relus: int | None
    hidden_layers: int | None
    through: Any
    assume: tuple[Any, ...]

    def check(self, answer: Any, *, timeout: float | None = DEFAULT_TIMEOUT) -> Verdict:
        """The verdict on target = answer. An answer of the wrong form fails, and the reason says why."""
        inputs = Inputs()
        _, target = inputs.expression(self.target)
        if answer is None or answer is Ellipsis:
            fault, given = "there is no answer yet", target
        elif self.through is None:
            _, given = inputs.expression(answer)
            fault = self._fault_in_network(given)
        else:
            _, outer = Inputs().expression(self.through)
            slots = variables_of([outer])
            entries = [term for entry in several(answer) for _, term in inputs.expressions(entry)]
            fault = _fault_in_map(entries, slots)
            given = substituted(outer, dict(zip(slots, entries)))
        relation = Relation(target, "==", given)
        written = Written(chain_of([relation]).text, Claim((relation,)))
        (written,) = inputs.assuming([written], self.assume)
        return verdict_on(written, FAILED, reason=fault) if fault else judge(written, timeout)

    def _fault_in_network(self, answer: Term) -> str:
        if self.relus is None and self.hidden_layers is None:
            return ""
        depth: dict[Term, int] = {}
        bends = [term for term in subterms([answer]) if term.kind not in ("sum", "variable")]
        for term in bends:
            with_zero = len(term.args) == 2 and any(
                a.kind == "sum" and not a.args and not a.constant for a in term.args
            )
            if term.kind == "min" or not with_zero:
                return f"only relu may bend the answer, and it uses {shortened(formulas_of([term])[0].text)}"
        for term in subterms([answer]):
            depth[term] = max((depth[arg] for arg in term.args), default=0) + (term.kind not in ("sum", "variable"))
        if self.relus is not None and len(bends) > self.relus:
            return f"the answer uses {len(bends)} relus, and at most {self.relus} may be used"
        if self.hidden_layers is not None and depth[answer] > self.hidden_layers:
            return f"the answer nests relu {depth[answer]} deep, and at most {self.hidden_layers} may be used"
        return ""

    def _title(self) -> str:
        return "Exercise"

    def _lines(self) -> list[Line]:
        inputs = Inputs()
        lines = [Line("Find another way to write", formulas_of([inputs.expression(self.target)[1]])[0])]
        if self.through is not None:
            _, outer = inputs.expression(self.through)
            lines.append(
                Line(f"by putting linear forms for {', '.join(variables_of([outer]))} in", formulas_of([outer])[0])
            )
        limits = [(self.relus, "relu"), (self.hidden_layers, "hidden layer")]
        lines += [Line(f"with at most {most} {what}{'s' * (most != 1)}") for most, what in limits if most is not None]
        return lines + [Line("assuming", chain_of(inputs.claims(given)[0].claim.relations)) for given in self.assume]

    def __repr__(self) -> str:
        return "\n  ".join([self._title(), *map(str, self._lines())])


def _fault_in_map(entries: list[Term], slots: list[str]) -> str:
    if len(entries) != len(slots):
        return f"the map needs {len(slots)} linear forms, one for each of {', '.join(slots)}, and has {len(entries)}"
    atoms = Atoms()
    normal = atoms.normalise(entries)
    for position, entry in enumerate(entries, 1):
        if any(atom == ONE or atom in atoms.arguments for atom, _ in normal[entry][0]):
            return f"entry {position}, {shortened(formulas_of([entry])[0].text)}, is not linear"
    return ""
