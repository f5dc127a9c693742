"""A claim in plain syntax, whole. It reads back as the same claim, and prints again as the same text."""

import json
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import count

from tcheck.common.numbers import write_number
from tcheck.core.terms import AGGREGATES, COMPARE, CONDITIONS, Rational, Relation, Term
from tcheck.reading.names import bare_spelling, name_key, symbol_key
from tcheck.reading.written import Written

# A term is named where writing it out would repeat more than this many characters, or nest deeper than this.
LONGEST_REPEATED = 80
DEEPEST = 50
ENDS = {"each_first": "1", "each_last": "n"}
_CONNECTIVES = ("and", "or", "implies")
_LOOSE = CONDITIONS | {"sum"}


def variable_text(name: str) -> str:
    return bare_spelling(name) or f"Symbol({json.dumps(name, ensure_ascii=not name.isprintable())})"


def shown_args(term: Term) -> tuple[Term, ...]:
    return term.args[:1] if term.kind in ("abs", "relu") else term.args


def in_reading_order(roots: Iterable[Term], closed: Mapping[Term, object] = {}) -> list[Term]:
    """Each term after its arguments, left to right. The order depends on the shape alone."""
    order: list[Term] = []
    seen: set[Term] = set()
    pending: list[tuple[Term | None, Iterator[Term]]] = [(None, iter(roots))]
    while pending:
        parent, args = pending[-1]
        for arg in args:
            if arg not in seen:
                seen.add(arg)
                if arg.args and arg not in closed:
                    pending.append((arg, iter(shown_args(arg))))
                    break
                order.append(arg)
        else:
            pending.pop()
            order += [parent] if parent else []
    return order


class Wording:
    """The texts of some terms. A term keeps the name that it was given, and gets one where it needs one."""

    def __init__(self, roots: Sequence[Term], named: Mapping[str, Term] = {}) -> None:
        self.names: dict[Term, str] = {}  # in the order in which they must be defined
        self.definitions: list[str] = []
        self._texts: dict[Term, str] = {}
        order = in_reading_order(roots)
        given = {term: name for name, term in reversed(list(named.items())) if term.args and bare_spelling(name)}
        taken = {symbol_key(term.name) for term in order if term.kind == "variable"} | set(map(name_key, named))
        fresh = (name for name in map("t{}".format, count(1)) if name not in taken)
        uses = Counter([arg for term in order for arg in shown_args(term)])
        depth: dict[Term, int] = {}
        in_a_row: set[Term] = set()  # these have no meaning outside their aggregate
        self._in_a_row = in_a_row
        self._has_rows = any(term.kind == "entry" for term in order)
        for term in order:
            text = self._body(term)
            depth[term] = 1 + max([depth[arg] for arg in shown_args(term)], default=0)
            unwieldy = term.args and (depth[term] > DEEPEST or (uses[term] > 1 and len(text) > LONGEST_REPEATED))
            if term.kind == "entry" or (term.kind not in AGGREGATES and not in_a_row.isdisjoint(term.args)):
                in_a_row.add(term)
            elif term in given or (unwieldy and not _is_multiple(term)):
                self.names[term] = given.get(term) or next(fresh)
                self.definitions.append(f"{self.names[term]} := {text}")
                text, depth[term] = self.names[term], 0
            self._texts[term] = text

    def text(self, term: Term) -> str:
        return self._texts[term]

    def relations(self, relations: Sequence[Relation]) -> str:
        words = []
        for position, (left, sign, right) in enumerate(relations):
            if relations[position].is_condition:
                words += ["and"] * (position > 0) + [self._operand(left, _CONNECTIVES if relations[1:] else ())]
                continue
            if position == 0 or relations[position - 1].right is not left or relations[position - 1].is_condition:
                words += ["and"] * (position > 0) + [self._operand(left)]
            words += [sign, self._operand(right)]
        return " ".join(words)

    def _body(self, term: Term) -> str:
        if term.kind == "variable":
            looks_indexed = self._has_rows and re.search(r"_[ijkn]+(?![^\W\d_])", term.name)
            return f"Symbol({json.dumps(term.name)})" if looks_indexed else variable_text(term.name)
        if term.kind == "entry":
            return f"{term.name}[i]"
        if term.kind in AGGREGATES:
            return self._aggregate(term)
        if term.kind in CONDITIONS:
            return self._condition(term)
        if term.kind != "sum":
            function = "where" if term.kind == "if" else term.kind
            return f"{function}({', '.join([self._texts[arg] for arg in shown_args(term)])})"
        parts = [(weight < 0, self._scaled(max(weight, -weight), arg)) for weight, arg in zip(term.weights, term.args)]
        if term.constant or not parts:
            leads = bool(parts) and parts[0][0] and term.constant > 0  # 1 - x, not -x + 1
            parts.insert(0 if leads else len(parts), (term.constant < 0, write_number(term.constant).lstrip("-")))
        (negative, first), *others = parts
        return "-" * negative + first + "".join([(" - " if minus else " + ") + text for minus, text in others])

    def _operand(self, term: Term, loose: Container[str] = CONDITIONS) -> str:
        return f"({self._texts[term]})" if term.kind in loose and term not in self.names else self._texts[term]

    def _condition(self, term: Term) -> str:
        if term.kind in COMPARE:
            return f" {term.kind} ".join(map(self._operand, term.args))
        if term.kind != "not":
            return f" {term.kind} ".join([self._operand(arg, _CONNECTIVES) for arg in term.args])
        (inner,) = term.args
        if inner.kind == "==" and inner not in self.names:
            return " != ".join(map(self._operand, inner.args))
        return f"not {self._operand(inner)}"

    def _aggregate(self, term: Term) -> str:
        (body,) = term.args
        if term.kind in ENDS:
            return f"{body.name}[{ENDS[term.kind]}]"
        if term.kind == "each_sum" and body not in self._in_a_row and self._has_rows:
            return "n" if self._texts[body] == "1" else f"n*{self._scaled(1, body)}"
        return f"{AGGREGATES[term.kind]}({self._texts[body]} for i in 1:n)"

    def _scaled(self, weight: Rational, term: Term) -> str:
        text = self._operand(term, _LOOSE)
        if weight.numerator == 1:
            return text if weight == 1 else f"{text}/{write_number(weight.denominator)}"
        return f"{write_number(weight)}*{text}"


def _is_multiple(term: Term) -> bool:
    """The reader merges a multiple into the sum that holds it, so its name would not come back."""
    return len(term.weights) == 1 and not term.constant


class Reading:
    """The statements of a claim: its definitions, its assumptions, and itself."""

    def __init__(self, written: Written) -> None:
        assumed = [side for _, relations in written.assumed for left, _, right in relations for side in (left, right)]
        self.wording = Wording([*assumed, *written._replace(assumed=()).claim.sides()], written.named)
        self.assumptions = [self.wording.relations(relations) for _, relations in written.assumed]
        self.claim = self.wording.relations(written.relations)

    def __str__(self) -> str:
        assumed = [f"assume {text}" for text in dict.fromkeys(self.assumptions)]
        return "\n".join([*self.wording.definitions, *assumed, self.claim])
