"""What tcheck answers with. Plain data; the views are in tcheck.display."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from tcheck.core.terms import Claim, Rational, Violation
from tcheck.syntax.errors import printable, shortened
from tcheck.syntax.formulas import Formula
from tcheck.syntax.numbers import write_number
from tcheck.syntax.spelling import natural_order

VERIFIED, FAILED, BLOCKED, UNDECIDED = "verified", "failed", "blocked", "undecided"
OUT_OF_TIME = "out of time, with neither a proof nor a counterexample; allow a longer timeout"


class Point(dict[str, Fraction]):
    """Exact values by the names of the variables. A sympy symbol finds its value too."""

    @classmethod
    def of(cls, values: Mapping[str, Rational]) -> "Point":
        return cls((name, Fraction(values[name])) for name in sorted(values, key=natural_order))

    def __missing__(self, key: Any) -> Fraction:
        if getattr(key, "is_Symbol", False):
            return self[key.name]
        raise KeyError(key)

    def __str__(self) -> str:
        return ", ".join(f"{printable(name)} = {value}" for name, value in self.as_json().items())

    def as_json(self) -> dict[str, str]:
        return {name: write_number(value) for name, value in self.items()}


@dataclass(frozen=True)
class Counterexample:
    point: Point
    left: Fraction
    right: Fraction
    parameters: dict[str, int] | None = None  # for a result
    _claim: Claim | None = field(default=None, repr=False, compare=False)  # the relation that fails

    @classmethod
    def of(
        cls, claim: Claim, point: Mapping[str, Rational], found: Violation, parameters: dict[str, int] | None = None
    ) -> "Counterexample":
        """From what the core found when it evaluated the claim at the point."""
        link, left, right = found
        failing = claim._replace(relations=claim.relations[link : link + 1])
        return cls(Point.of(point), Fraction(left), Fraction(right), parameters, failing)

    def __str__(self) -> str:
        place = str(self.point)
        if self.parameters is not None:
            given = [f"{name} = {value}" for name, value in self.parameters.items()]
            place = ", ".join([*given, f"x = ({', '.join(self.point.as_json().values())})"])
        values = f"left = {write_number(self.left)}, right = {write_number(self.right)}"
        return f"at {place}:  {values}" if place else values

    def as_json(self) -> dict[str, Any]:
        values = {"point": self.point.as_json(), "left": write_number(self.left), "right": write_number(self.right)}
        return values if self.parameters is None else {"parameters": self.parameters, **values}


class Shown:
    """Displays as mathematics in a notebook."""

    def _repr_html_(self) -> str:
        from tcheck.display import notebook

        return notebook.html(self)

    def _repr_latex_(self) -> str:
        from tcheck.display import notebook

        return notebook.latex(self)


class Required(Shown):
    def require(self) -> None:
        """Silent if verified; otherwise an AssertionError that says why."""
        if not self:
            try:
                raise AssertionError(self._complaint())
            except AssertionError as error:
                error.__traceback__ = None  # the bare raise then leaves this frame out, in every runner
                raise

    def _complaint(self) -> str:
        return repr(self)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Outcome(Required):
    """True exactly when its status is "verified"."""

    status: str
    reason: str = ""  # why it is not verified
    counterexample: Counterexample | None = None

    def __bool__(self) -> bool:
        return self.status == VERIFIED

    def __repr__(self) -> str:
        return "\n  ".join([self._headline(), *self._details()])

    def _headline(self) -> str:
        raise NotImplementedError

    def _details(self) -> list[str]:
        return [*printable(self.reason).splitlines(), *([str(self.counterexample)] if self.counterexample else [])]

    def as_json(self) -> dict[str, Any]:
        found = self.counterexample and self.counterexample.as_json()
        return {"status": self.status, "reason": self.reason or None, "counterexample": found}


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Verdict(Outcome):
    """The answer to one claim."""

    claim: str
    variables: list[str]
    assumptions: list[str]
    _written: Any = None  # the claim as it was read
    _outcome: Any = None  # the engine's proof

    def _headline(self) -> str:
        return f"{self.status}  {shortened(printable(self.claim), 300)}"

    def _details(self) -> list[str]:
        assumed = [f"assuming {shortened(printable(text), 300)}" for text in self.assumptions]
        names = printable(", ".join(self.variables)) or "none"
        return [*assumed, *super()._details(), *([] if self.counterexample else [f"variables: {names}"])]

    def as_json(self) -> dict[str, Any]:
        return {"claim": self.claim, "variables": self.variables, "assumptions": self.assumptions} | super().as_json()


class WeightedPoint(NamedTuple):
    weight: Fraction
    point: Point


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class SpanVerdict(Outcome):
    """Whether a target is a linear combination of generators."""

    target: str
    generators: list[str]
    variables: list[str]
    symmetric: bool
    coefficients: list[Fraction] | None = None
    obstruction: list[WeightedPoint] | None = None
    _formulas: Callable[[], list[Formula]] = list  # of the target and the generators

    def _headline(self) -> str:
        verb = {VERIFIED: "is", FAILED: "is not", UNDECIDED: "may or may not be"}[self.status]
        summed = ", each summed over all permutations" * self.symmetric
        return f"{self.status}  {shortened(printable(self.target), 200)} {verb} a combination of the generators{summed}"

    def _details(self) -> list[str]:
        rows = [(c, shortened(printable(text), 200)) for c, text in zip(self.coefficients or [], self.generators)]
        rows += [(weight, f"at {point}") for weight, point in self.obstruction or []]
        width = max((len(write_number(number)) for number, _ in rows), default=0)
        table = [f"{write_number(number):>{width}}  {text}" for number, text in rows]
        return [*super()._details(), *table, f"variables: {printable(', '.join(self.variables)) or 'none'}"]

    def as_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"status": self.status, "variables": self.variables}
        if self.coefficients is not None:
            data["coefficients"] = list(map(write_number, self.coefficients))
        if self.obstruction is not None:
            data["obstruction"] = [{"weight": write_number(w), "point": p.as_json()} for w, p in self.obstruction]
        return data


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class CertificateVerdict(Outcome):
    """Whether a certificate's terms add up to the maximum of n numbers."""

    n: int
    terms: int

    def _headline(self) -> str:
        count = f"{self.terms:,} term{'s' * (self.terms != 1)}"
        return f"{self.status}  MAX_{self.n} = the weighted sum of {count}, each over all permutations"

    def as_json(self) -> dict[str, Any]:
        return {"n": self.n, "terms": self.terms} | super().as_json()


class Line(NamedTuple):
    """Words, then mathematics; either may be missing."""

    words: str = ""
    formula: Formula | None = None

    def __str__(self) -> str:
        return " ".join(filter(None, [printable(self.words), self.formula and self.formula.text]))


class Section(NamedTuple):
    title: str
    lines: list[Line]


class Cited(NamedTuple):
    """A statement that is taken on trust."""

    id: str
    name: str
    title: str
    statement: list[Line]


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Result(Outcome):
    """A numbered statement, checked for all its parameters."""

    id: str
    kind: str
    title: str
    uses: list[str]
    seconds: float = 0.0
    parameters: str = ""  # for which values it is stated
    instance: dict[str, int] | None = None  # the values asked for with `at`
    _statements: list[Line] = field(default_factory=list)
    _false_identity: Formula | None = None
    _cited: list[Cited] = field(default_factory=list)
    _explain: Callable[[], list[Section]] = list
    _identities: Callable[[], list[Any]] = list
    _instance: list[Section] = field(default_factory=list)

    @property
    def name(self) -> str:
        return printable(f"{self.kind.capitalize()} {self.id}")

    @property
    def statement(self) -> str:
        """Rendered from the theorem that the kernel proved; for a result that is not verified, as claimed."""
        return "\n".join(map(str, self._statements))

    @property
    def cites(self) -> list[str]:
        return [cited.id for cited in self._cited]

    @property
    def identities(self) -> list[Any]:
        """The finite identities that the proof had the engine decide, as sympy relations."""
        return self._identities()

    def __getstate__(self) -> dict[str, Any]:
        """For pickle and copy: the lazy parts as plain lists, without the proof behind them."""
        return vars(self) | {key: partial(list, vars(self)[key]()) for key in ("_explain", "_identities")}

    def _headline(self) -> str:
        return f"{self.name}  {self._standing()}  {printable(self.title)}"

    def _standing(self) -> str:
        return self.status + (f", citing {listing(c.name for c in self._cited)}" if self._cited else "")

    def _details(self) -> list[str]:
        return [*self.statement.splitlines(), *super()._details()]

    def as_json(self) -> dict[str, Any]:
        data = {"id": self.id, "kind": self.kind, "title": self.title, "statement": self.statement}
        shown = [str(line) for section in self._instance for line in section.lines]
        instance = {} if self.instance is None else {"instance": {"parameters": self.instance, "lines": shown}}
        return data | {"uses": self.uses, "cites": self.cites} | super().as_json() | instance


class Results(list[Result], Required):
    """Results in the order checked. True when all are verified."""

    def __bool__(self) -> bool:
        return len(self) > 0 and all(self)

    @property
    def status(self) -> str:
        found = {result.status for result in self}
        return next((status for status in (FAILED, BLOCKED, UNDECIDED) if status in found), VERIFIED)

    def _complaint(self) -> str:
        return "\n".join(repr(result) for result in self if not result)

    def __repr__(self) -> str:
        return "\n".join(result._headline() if result else repr(result) for result in self)


class Entry(NamedTuple):
    """A node of the dependency graph."""

    name: str
    title: str
    uses: list[str]
    cited: bool = False


@dataclass(frozen=True, repr=False)
class Graph(Shown):
    """What uses what. Entries are in an order in which they can be checked."""

    entries: dict[str, Entry]

    def __repr__(self) -> str:
        return "\n".join(
            printable(entry.name + " (cited)" * entry.cited + (f" uses {', '.join(entry.uses)}" if entry.uses else ""))
            for entry in self.entries.values()
        )


def listing(names: Iterable[str]) -> str:
    *others, last = map(printable, names)
    return f"{', '.join(others)} and {last}" if others else last
