"""Runs proofs in dependency order. A result is verified when the kernel restates its proof as its claim."""

import time
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from tcheck.clock import Clock, OutOfTime
from tcheck.core import kernel
from tcheck.core.indices import Index, Prover, follows
from tcheck.core.kernel import Misused, Theorem
from tcheck.core.language import Condition, Inverts, Reals
from tcheck.core.terms import Rejected
from tcheck.results import BLOCKED, FAILED, OUT_OF_TIME, UNDECIDED, VERIFIED, Cited, Result, listing
from tcheck.search.engine import prover
from tcheck.syntax.errors import InputError
from tcheck.syntax.expressions import equation_of
from tcheck.theory import diagnosis
from tcheck.theory.declarations import Declaration
from tcheck.theory.explanation import explanation, identities_in, statement_lines
from tcheck.theory.graph import Dependencies
from tcheck.theory.index_formulas import conditions_formula
from tcheck.theory.integers import small_values
from tcheck.theory.loading import described, place_of
from tcheck.theory.rendering import Renderer
from tcheck.theory.setting import Note, Setting, Unproved, inside
from tcheck.theory.statements import Statement
from tcheck.theory.tactics import Known, weakened


class Checked(NamedTuple):
    declaration: Declaration
    result: Result
    theorems: Sequence[Theorem]  # over the least ring that the proof needs; none unless verified


def run(
    dependencies: Dependencies, wanted: Iterable[str], timeout: float | None, done: Mapping[str, Checked] = {}
) -> list[Checked]:
    """Check the wanted results after what they use, except those `done`. Cited statements are listed too."""
    checked: dict[str, Checked] = {}
    for declaration in dependencies.in_order(wanted):
        checked[declaration.id] = done.get(declaration.id) or _Check(declaration, checked, timeout).run()
    return list(checked.values())


class _Check:
    def __init__(self, declaration: Declaration, earlier: Mapping[str, Checked], timeout: float | None) -> None:
        self.declaration, self.earlier, self.clock = declaration, dict(earlier), Clock(timeout)
        self.used = [earlier[id_] for id_ in declaration.uses]
        self.renderer = Renderer(declaration.definitions())
        self.notes: list[Note] = []
        self.started = time.perf_counter()

    def run(self) -> Checked:
        declaration = self.declaration
        if declaration.proof is None:
            given = (*declaration.conditions, *declaration.ring)
            cited = [kernel.cite(declaration.id, (*given, *c.hypotheses), c.conclusion) for c in declaration.claims]
            return self._checked(VERIFIED, cited)
        if missing := [other.declaration.name for other in self.used if not other.result]:
            verb = "is" if len(missing) == 1 else "are"
            return self._checked(BLOCKED, reason=f"it uses {listing(missing)}, which {verb} not verified")
        code = declaration.proof.__code__
        try:
            return self._checked(VERIFIED, *self._prove(prover(self.clock)))
        except OutOfTime:
            return self._checked(UNDECIDED, reason=OUT_OF_TIME)
        except (Unproved, Rejected) as error:
            return self._rejected(error, place_of(error, code.co_filename, code.co_firstlineno))
        except (Exception, SystemExit) as error:
            return self._checked(FAILED, reason=f"error in the proof: {described(error, code.co_filename)}")

    def _rejected(self, error: Unproved | Rejected, place: str) -> Checked:
        if isinstance(error, Rejected):
            reason = diagnosis.rejection(error, self.declaration.conditions, self.renderer)
        else:
            identity = self.renderer.judgement(error.identity, error.cut)
            if point := diagnosis.false_at(error, self.clock):
                return self._checked(
                    FAILED, reason=f"{identity} is false", counterexample=point, _false_identity=identity
                )
            cause = "" if isinstance(error.cause, Misused) else f": {error.cause}"
            reason = f"{identity} could not be proved for all parameters{cause}"
        return self._checked(FAILED, reason=f"rejected proof step ({place}): {reason}")

    def _prove(self, search: Prover) -> tuple[list[Theorem], list[Theorem]]:
        declaration = self.declaration
        for claim in declaration.claims:
            self._check_meaning(claim, search)
        handed = [[Known(other.declaration.name, theorem) for theorem in other.theorems] for other in self.used]
        with inside(Setting(declaration.conditions, declaration.claims, search, self.notes)):
            returned: Any = declaration.proof(*[known[0] if len(known) == 1 else known for known in handed])  # type: ignore[misc]
        theorems = list(returned) if isinstance(returned, list | tuple) else [returned]
        if len(theorems) != len(declaration.claims) or any(type(theorem) is not Theorem for theorem in theorems):
            raise InputError(f"it must return {len(declaration.claims)} theorem(s) made by tactics, one for each claim")
        general, stated = [], []
        for theorem, (premises, conclusion, _) in zip(theorems, declaration.claims):
            needs = [h for h in theorem.hypotheses if isinstance(h, Inverts | Reals)]
            given = (*declaration.conditions, *premises)
            general.append(kernel.restate(weakened(theorem, conclusion), (*given, *needs), conclusion, search))
            stated.append(kernel.restate(general[-1], (*given, *declaration.ring), conclusion, search))
        self._check_uses(general)
        return general, stated

    def _check_meaning(self, claim: Statement, search: Prover) -> None:
        """A statement must be about some parameters, and its powers and logarithms must be the usual ones."""
        conditions = [*self.declaration.conditions, *[h for h in claim.hypotheses if isinstance(h, Condition)]]
        if next(small_values(conditions), None) is None:
            raise Rejected(f"no parameters were found with {conditions_formula(conditions)}, so it would say nothing")
        indices = {
            i
            for part in (*conditions, *claim.hypotheses, claim.conclusion)
            for i in part.contents
            if isinstance(i, Index)
        }
        for unknown in {u for index in indices for u in index.unknowns()}:
            if not isinstance(unknown, str):
                bound = unknown[1] - (unknown[0] == "clog3")
                if not follows(bound, [condition.index for condition in conditions], search):
                    raise Misused("a power or logarithm in the statement needs {}", Condition(bound))

    def _check_uses(self, theorems: Sequence[Theorem]) -> None:
        owners = {id(t): other.declaration for other in self.earlier.values() for t in other.theorems}
        reached, seen, pending = set(), set(), list(theorems)
        while pending:
            theorem = pending.pop()
            if id(theorem) in owners:
                reached.add(owners[id(theorem)].id)
            elif theorem.rule == "cite":
                raise InputError("it cites a statement that is not declared; declare it with cited(), and use it")
            elif id(theorem) not in seen:
                seen.add(id(theorem))
                pending += theorem.premises
        if unused := [other.declaration.name for other in self.used if other.declaration.id not in reached]:
            raise InputError(f"it declares {listing(unused)}, but never uses it; drop it from `uses`")
        if undeclared := sorted(reached.difference(self.declaration.uses)):
            raise InputError(f"it rests on {listing(undeclared)} without declaring it; add it to `uses`")

    def _checked(
        self, status: str, theorems: Sequence[Theorem] = (), stated: Sequence[Theorem] = (), **details: Any
    ) -> Checked:
        declaration = self.declaration
        names = {citation.name for theorem in stated for citation in theorem.cites}
        sources = [other.result for other in self.earlier.values() if other.declaration.id in names]
        result = Result(
            status=status,
            id=declaration.id,
            kind=declaration.kind,
            title=declaration.title,
            uses=[other.declaration.id for other in self.used if other.declaration.proof],
            parameters=conditions_formula(declaration.conditions).text,
            _statements=statement_lines(declaration, stated, self.renderer),
            _cited=[Cited(source.id, source.name, source.title, source._statements) for source in sources],
            _explain=partial(explanation, declaration, self.notes, [other.declaration for other in self.used]),
            _identities=lambda: list(map(equation_of, identities_in(self.notes))),
            seconds=time.perf_counter() - self.started,
            **details,
        )
        return Checked(declaration, result, theorems)
