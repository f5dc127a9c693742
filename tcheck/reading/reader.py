"""Reads a text of definitions, assumptions, and claims or expressions."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from tcheck.common.errors import MOST_DIGITS, MOST_SIGNS, MOST_TEXT, InputError, Misread
from tcheck.common.numbers import too_long
from tcheck.core.terms import Claim, Relation, Term
from tcheck.reading.conditions import as_a_relation, refuse_side_conditions
from tcheck.reading.definitions import Definitions
from tcheck.reading.indexing import NO_INDICES, Indexing
from tcheck.reading.logic import number_of
from tcheck.reading.meaning import Meaning
from tcheck.reading.names import name_key
from tcheck.reading.rows import Rows
from tcheck.reading.scanner import Scanner
from tcheck.reading.scope import Scope, Value, as_term
from tcheck.reading.statements import Statement, as_assumed_of_entries, statements
from tcheck.reading.values import Conjunction, Listed, Meant, real
from tcheck.reading.vectors import vector_under
from tcheck.reading.written import Assumption, Written, squeezed

IN_CODE = "this is about real numbers: floats round and can be NaN, and integers overflow and divide otherwise"

Locate = Callable[[Misread], InputError]


class Reader:
    """Reads texts that share their variables and definitions. `look` is called now and then, and may raise."""

    def __init__(
        self, look: Callable[[], None] = lambda: None, indexing: Indexing = NO_INDICES, count: int | None = None
    ) -> None:
        self.scope, self.look = Scope(), look
        self.rows = Rows(self.scope, indexing, count)
        self.outside: set[str] = set()  # the words of the assumptions that will be read later
        self._typed: dict[str, str] = {}
        self._defined: set[str] = set()
        self._expressions: list[Term] = []
        self._suspects: dict[str, InputError] = {}
        self._lonely: dict[Term, tuple[int, Locate]] = {}

    def claims(self, text: str, origin: str = "") -> list[Written]:
        """The claims of a text, each under the assumptions above it."""
        found = self._claims(text, origin)
        for written in found:
            self._refuse_vectors(_sides(written.relations), [])
            self.refuse_vectors_in(written.assumed, written)
        return found

    def assumptions(self, text: str) -> list[Assumption]:
        """Pass them to `refuse_vectors_in` with each claim that they are for."""
        found = self._claims(text, "the assumption", "assumptions")
        if any(part.assumed for part in found):
            raise InputError("an assumption cannot hold `assume` lines of its own; give each on its own")
        return [Assumption(part.words, part.relations) for part in found]

    def expressions(self, text: str, origin: str = "", lists: bool = False) -> list[tuple[str, Term]]:
        """One for each line; with `lists`, one for each entry of a list on a line."""
        found = []
        with self._reading(text, origin, "expressions") as read:
            for statement, value in read:
                if isinstance(value, Conjunction) and statement.tree.text == "(" and not statement.assumed:
                    value = number_of(value, self.scope)
                if statement.assumed or isinstance(value, Conjunction):
                    raise Misread(statement.tree.at, "an expression is wanted here; leave out the relation")
                items = value.items if lists and isinstance(value, Listed) else [value]
                found += [(statement.words, as_term(_real(item, statement))) for item in items]
        if not found:
            raise InputError(f"{origin or 'the text'} holds no expression; write one such as max(x, y)")
        self._expressions += [term for _, term in found]
        self._refuse_vectors([term for _, term in found], self._expressions)
        return found

    def refuse_vectors_in(self, assumed: Iterable[Assumption], written: Written) -> None:
        for assumption in assumed if self._lonely else ():
            self._refuse_vectors(_sides(assumption.relations), _sides(written.relations))

    def refuse_hidden_names(self) -> None:
        """2e+1 is a number, unless e is a name in some text that was read."""
        for name, error in self._suspects.items():
            if name_key(name) in self.scope.variables or name_key(name) in self.scope.definitions:
                raise error

    def _claims(self, text: str, origin: str, wanted: str = "claims") -> list[Written]:
        found: list[Written] = []
        assumed: list[Assumption] = []
        unused = None
        with self._reading(text, origin, wanted) as read:
            for statement, value in read:
                if not isinstance(value, Conjunction):
                    _real(value, statement)
                    reason = "add ==, <=, <, >= or >. To continue a statement, end its line with an operator"
                    raise Misread(statement.end, f"there is no relation; {reason}")
                if statement.assumed:
                    assumed.append(Assumption(statement.words[len("assume") :].lstrip(), value.relations))
                    unused = unused or statement
                else:
                    above = found[-1].assumed if found and not unused else tuple(assumed)
                    duties = tuple(self.scope.duties)
                    found.append(
                        Written(statement.words, value.relations, above, self.scope.lend_names(), self._typed, duties)
                    )
                    unused = None
            if unused and found:
                raise Misread(unused.start, "an assumption holds for the claims below it; move this one up")
        if not found:
            raise InputError(f"{origin or 'the text'} holds no claim; write one such as max(x, y) >= x")
        return found

    @contextmanager
    def _reading(self, text: str, origin: str, wanted: str) -> Iterator[Iterator[tuple[Statement, Meant]]]:
        if len(text) > MOST_TEXT:
            raise InputError(f"the text is larger than the limit of {MOST_TEXT // 10**6} MB")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        locate = partial(Misread.located, text=text, origin=origin)
        scanner, meaning = Scanner(text, self._defined, self.look), Meaning(self.rows, self.look)
        try:
            _refuse_excess(text)
            yield self._past_definitions(scanner, meaning, wanted)
        except Misread as error:
            raise locate(error) from None
        if scanner.layout.has_code():
            self.scope.notes[IN_CODE] = None
        self._lonely |= {term: (offset, locate) for term, offset in meaning.lonely.items()}
        self._suspects |= {name: locate(error) for name, error in (scanner.suspects | meaning.suspects).items()}
        self.refuse_hidden_names()

    def _past_definitions(self, scanner: Scanner, meaning: Meaning, wanted: str) -> Iterator[tuple[Statement, Meant]]:
        definitions = Definitions(meaning, scanner.text, self.outside, scanner.layout.has_code())
        for statement in statements(scanner, wanted == "expressions", definitions.assigns):
            statement = as_assumed_of_entries(statement, self.rows.indexing.letters)
            if not statement.defines:
                assumed, tree = statement.assumed or wanted == "assumptions", statement.tree
                while tree.kind == "every" and not assumed:
                    (tree,) = tree.parts
                if wanted == "claims" and not assumed:
                    refuse_side_conditions(tree)
                yield statement, meaning.of(tree if wanted == "expressions" else as_a_relation(tree), assumed)
                continue
            try:
                definitions.carry_out(statement)
            except InputError as error:
                raise Misread(statement.start, str(error)) from None
            self._typed[squeezed(statement.words)] = statement.words

    def _refuse_vectors(self, roots: list[Term], beside: list[Term]) -> None:
        if found := self._lonely and vector_under(roots, beside, self._lonely):
            term, name = found
            offset, locate = self._lonely[term]
            reason = f"under a {term.kind} of one argument, {name} reads as a vector, but variables are numbers"
            raise locate(Misread(offset, f"{reason}; write its entries, as in {term.kind}(x1, ..., x5)"))


def _sides(relations: tuple[Relation, ...]) -> list[Term]:
    return Claim(relations).sides()


def _real(value: Meant, statement: Statement) -> Value:
    try:
        return real(value)
    except InputError as error:
        raise Misread(statement.tree.at, str(error)) from None


def _refuse_excess(text: str) -> None:
    """At once, wherever in a long text it stands."""
    if len(text) > MOST_DIGITS and (long := re.search(rf"(?<![\w.])[0-9.]{{{MOST_DIGITS + 2}}}", text)):
        raise Misread(long.start(), too_long())
    if len(text) > MOST_SIGNS and sum(map(text.count, "+-*/,(|<>=")) > MOST_SIGNS:
        raise InputError(f"the text has more than {MOST_SIGNS:,} operators, commas and brackets, which is the limit")
