"""Reduces an identity between functions of symbolic dimension to a finite claim.

The input is cut into pieces. A piece of fixed length is that many real variables; any other is a
run, which is never looked into. Under a maximum a run stands as one real unknown, its largest entry.
An empty run is that unknown lying below every other value, which is sound because the unknown occurs
only as an argument of maxima, and the side conditions keep each maximum non-empty.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from tcheck.core import terms
from tcheck.core.indices import Index
from tcheck.core.language import Compose, Function, Matrix, Maximum, Rows, Slice, Stack, Variable
from tcheck.core.terms import Claim, Rejected, Relation, Term, require

Cut = tuple[tuple[str, Index], ...]  # a label and a length for each piece


@dataclass(frozen=True, eq=False)
class Run:
    label: str
    length: Index
    largest: Term
    source: Function | None  # what made it, unless it is a piece of the input


Value = tuple[Term | Run, ...]


class Evaluation:
    def __init__(self, cut: Cut) -> None:
        self.runs: list[Run] = []
        self._names: set[str] = set()
        self._known: dict[Hashable, Value] = {}
        self.input: Value = tuple(part for label, length in cut for part in self._fresh(label, length, None))

    def claim(self, left: Function, right: Function) -> Claim:
        """A finite claim which implies that the two functions agree."""
        require(sum(map(_length, self.input), Index()) == left.inputs, "the pieces do not make up the input")
        first, second = self.apply(left, self.input), self.apply(right, self.input)
        matched = len(first) == len(second) and all(
            one is other for one, other in zip(first, second) if isinstance(one, Run) or isinstance(other, Run)
        )
        require(matched, "the two sides do not put out the same runs in the same places")
        pairs = [(one, other) for one, other in zip(first, second) if one is not other]
        return Claim(tuple(Relation(one, "==", other) for one, other in pairs))  # type: ignore[arg-type]

    def apply(self, function: Function, value: Value) -> Value:
        # The table also makes one function of one argument give the very same unknowns each time.
        key = function, value
        if key not in self._known:
            self._known[key] = self._compute(function, value)
        return self._known[key]

    def _compute(self, function: Function, value: Value) -> Value:
        match function:
            case Variable(name, _, outputs):
                return self._fresh(name, outputs, function)
            case Slice(_, start, length):
                edges = list(accumulate(map(_length, value), initial=Index()))
                require(start in edges and start + length in edges[edges.index(start) :], "a slice cuts a piece")
                return value[edges.index(start) : edges.index(start + length, edges.index(start))]
            case Matrix(rows):
                scalars = [part for part in value if isinstance(part, Term)]
                require(len(scalars) == len(value), "a matrix cannot be applied to a run")
                return tuple(terms.linear([p for p in zip(row, scalars) if p[0]], row[-1]) for row in rows)
            case Maximum():
                return (terms.maximum([part.largest if isinstance(part, Run) else part for part in value]),)
            case Compose(chain):
                for link in reversed(chain):
                    value = self.apply(link, value)
                return value
            case Stack(_, parts):
                return tuple(entry for part in parts for entry in self.apply(part, value))
            case Rows(_, each):
                return self._rows(each, value)
        raise Rejected(f"unknown function {type(function).__name__}")

    def _rows(self, each: Function, value: Value) -> Value:
        width = each.inputs.constant
        done: list[Term | Run] = []
        row: list[Term] = []
        for part in value:
            if isinstance(part, Run):
                weights = [part.length.constant, *[weight for _, weight in part.length.parts]]
                require(not row and all(w % width == 0 for w in weights), "a run does not hold whole rows")
                count = Index(weights[0] // width, frozenset((u, w // width) for u, w in part.length.parts))
                if (key := ("rows", each, part)) not in self._known:
                    self._known[key] = self._fresh(part.label, count * each.outputs.constant, Rows(count, each))
                done += self._known[key]
            else:
                row.append(part)
                if len(row) == width:
                    done += self.apply(each, tuple(row))
                    row = []
        require(not row, "the last row is not whole")
        return tuple(done)

    def _fresh(self, label: str, length: Index, source: Function | None) -> Value:
        if length.parts:
            self.runs.append(Run(label, length, self._unknown(label.upper()), source))
            return (self.runs[-1],)
        require(length.constant >= 0, f"{label} has a negative length")
        names: Sequence[str] = [label] if length == Index(1) else [f"{label}{i + 1}" for i in range(length.constant)]
        return tuple(map(self._unknown, names))

    def _unknown(self, name: str) -> Term:
        while name in self._names:
            name += "'"
        self._names.add(name)
        return terms.variable(name)


def _length(part: Term | Run) -> Index:
    return part.length if isinstance(part, Run) else Index(1)
