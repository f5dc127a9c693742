"""What a tree means: its term, or its relations. A tree with no listed meaning is refused."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from tcheck.common.errors import InputError, Misread
from tcheck.common.numbers import power
from tcheck.common.recursion import Recursive, unwound
from tcheck.core.terms import COMPARE, Relation, Term
from tcheck.reading import branching, calling, closing, entries, literals, logic, looping
from tcheck.reading.conditions import STATEMENTS
from tcheck.reading.dots import UNCLEAR
from tcheck.reading.frames import Frame, FreeIndex
from tcheck.reading.functions import library_and_name
from tcheck.reading.gathering import gather, product
from tcheck.reading.names import FUNCTION_WORDS, INFINITIES, NOT_NUMBERS, name_key, symbol_key, vector_of
from tcheck.reading.rows import Rows
from tcheck.reading.scope import Value, as_term
from tcheck.reading.trees import Tree
from tcheck.reading.values import Conjunction, Each, Listed, Meant, NoBound, Outcome, Spread, real, spread

LOOK_EVERY = 2_000  # trees between looks at the clock
_MISPLACED = {
    "every": "`for all` over the reals may only stand around a whole claim; an assumption is about one point",
    "range": "such dots only give the values of an index; write the numbers out",
}
_OPPOSITE = {NoBound.ABOVE: NoBound.BELOW, NoBound.BELOW: NoBound.ABOVE}


def _may_be_rounded(tree: Tree) -> bool:
    """As in [x] and [x/2]."""
    return tree.kind == "name" or (tree.kind == "product" and tree.text == "/" and tree.parts[0].kind == "name")


def _link(left: Term | NoBound, sign: str, right: Term | NoBound) -> Relation | None:
    """None where an infinite side makes it true."""
    if isinstance(left, Term) and isinstance(right, Term):
        return Relation(left, sign, right)
    ranks = {NoBound.BELOW: -1, NoBound.ABOVE: 1}
    if left is right or NoBound.DEFAULT in (left, right):
        raise InputError("these are not numbers, and cannot be compared")
    holds = COMPARE[sign](ranks.get(left, 0), ranks.get(right, 0))  # type: ignore[arg-type]
    return None if holds else Relation(as_term(1), "<", as_term(0))


class Meaning:
    """For one text. `lonely` gathers each maximum or minimum of a single argument, with its offset."""

    def __init__(self, rows: Rows, look: Callable[[], None]) -> None:
        self.scope, self.rows, self.look = rows.scope, rows, look
        self.lonely: dict[Term, int] = {}
        self.suspects: dict[str, Misread] = {}  # what to say if this name is also a variable
        self.calls: dict[Any, Meant] = {}  # by the function and its arguments
        self._top = Frame({})
        self.at = 0
        self.assuming = False
        self._trees = 0

    def of(self, tree: Tree, assumed: bool = False) -> Any:
        self.assuming, closed = assumed, tree
        while True:
            self.rows.running.clear()
            try:
                return self.whole(unwound(self.values([closed], self._top, closed))[0])
            except InputError as error:
                letter = error.letter if isinstance(error, FreeIndex) else ""
                if not (wider := closing.over(letter, tree, closed, assumed, self.rows.indexing)):
                    raise Misread(self.at, str(error)) from None
                closed = wider
                self.suspects.setdefault(letter, closing.also_a_variable(letter, tree))

    def forget(self) -> None:
        """After a name or a function has changed its meaning."""
        self._top.known.clear()
        self.calls.clear()

    def values(self, trees: Sequence[Tree], frame: Frame, parent: Tree) -> Recursive[list[Any]]:
        """What the trees mean. A fault that is found next is shown at their parent."""
        known, found = frame.known, []
        for tree in trees:
            if tree not in known:
                self._trees += 1
                if self._trees % LOOK_EVERY == 0:
                    self.look()
                self.at = tree.at if frame.called_at is None else frame.called_at
                known[tree] = (yield _RULES[tree.kind](self, tree, frame)) if tree.parts else self._leaf(tree, frame)
            found.append(known[tree])
        self.at = parent.at if frame.called_at is None else frame.called_at
        return found

    def _leaf(self, tree: Tree, frame: Frame) -> Meant:
        name = tree.text
        if tree.kind == "number":
            return literals.value_of(name)
        if tree.kind == "dots":
            raise InputError(UNCLEAR)
        if tree.kind == "implied":
            raise InputError("this index needs a range")
        if tree.kind == "symbol":
            return self.scope.lookup(symbol_key(name), name)
        if tree.kind == "set":
            raise InputError("this set may only follow `in`")
        return Listed(()) if tree.kind == "group" else self.named(name, frame)

    def named(self, name: str, frame: Frame) -> Meant:
        if name_key(name) in frame.bound:
            return frame.bound[name_key(name)]
        if name_key(name) in self.scope.definitions:
            return self.scope.definitions[name_key(name)]
        may_be_indexed = frame.bound or self.rows.indexing.letters or self.scope.has_lists
        if may_be_indexed and (found := entries.indexed(self, name, frame)) is not None:
            return found
        if name in ("True", "False"):
            return logic.stated(int(name == "True"))
        if name_key(name) in self.scope.functions:
            raise InputError(f"{name} is a function; give it its arguments, as in {name}(x)")
        if (vector := vector_of(name)) and name_key(vector) not in frame.bound:
            return self.scope.lookup(symbol_key(name), name)
        library, word = library_and_name(name)
        if word in INFINITIES:
            return NoBound.ABOVE
        if name == "-inf":
            return NoBound.BELOW
        if name == "None":
            return NoBound.DEFAULT
        if word in FUNCTION_WORDS:
            raise InputError(f"{name} needs its arguments in brackets, as in {name}(x)")
        if name in NOT_NUMBERS or library != "-":
            raise InputError(f"{name} is not a rational number; write one, or give the variable another name")
        return self.scope.lookup(name_key(name), name)

    def _group(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        items = yield from self.values(tree.parts, frame, tree)
        if tree.text in ("[)", "(]"):
            raise InputError("an interval may only follow `in`")
        if len(items) > 1 or isinstance(items[0], Spread):
            return Listed(spread(items))
        if tree.text in ("[", r"\{") and _may_be_rounded(tree.parts[0]):
            raise InputError("these brackets may stand for an integer or fractional part; write round ones")
        return items[0]

    def _sum(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        parts = yield from self.values(tree.parts, frame, tree)
        signs = [1] + [1 if sign == "+" else -1 for sign in tree.text]
        return self.scope.linear(list(zip(signs, map(self.number, parts))))

    def _minus(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        (value,) = yield from self.values(tree.parts, frame, tree)
        return (
            _OPPOSITE[value]
            if isinstance(value, NoBound) and value in _OPPOSITE
            else self.scope.linear([(-1, self.number(value))])
        )

    def _product(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        left, right = map(self.number, (yield from self.values(tree.parts, frame, tree)))
        if isinstance(right, Term):
            if tree.text == "/" and (mean := self.rows.quotient(left, right)) is not None:
                return mean
            if tree.text == "/":
                raise InputError("a quotient by a variable is not piecewise linear; one side must be a number")
            return product(left, right, self.rows)
        if tree.text == "|":
            raise InputError("these bars can be paired in two ways; write abs(...)")
        if tree.text == "/" and right == 0:
            raise InputError("this divides by zero; change the denominator")
        return self.scope.linear([(Fraction(1, right) if tree.text == "/" else right, left)])

    def _multiple(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        """A defined name before a bracket, which is a product only if the name is a number."""
        (value,) = yield from self.values(tree.parts, frame, tree)
        if isinstance(value, Term) and value is not self.rows.size:
            raise InputError("a defined name takes no arguments; write it alone")
        return value

    def _power(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        parts = yield from self.values(tree.parts, frame, tree)
        if all(isinstance(part, Conjunction) for part in parts):
            return logic.connected("xor", parts, self.scope)
        base, exponent = map(real, parts)
        if isinstance(base, Term) or isinstance(exponent, Term) or exponent.denominator != 1:
            raise InputError("this power is not piecewise linear; only a number may be raised, to a whole exponent")
        return power(base, exponent)

    def _positive_part(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        (part,) = tree.parts
        inside = part.parts if part.kind == "group" and len(part.parts) == 1 else tree.parts  # [x]^+ is usual
        return self.scope.apply("relu", list(map(self.number, (yield from self.values(inside, frame, tree)))))

    def _bars(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        return self.scope.apply("abs", list(map(self.number, (yield from self.values(tree.parts, frame, tree)))))

    def _chain(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        sides = logic.with_truth_words((yield from self.values(tree.parts, frame, tree)))
        signs = ["==" if sign == "=" else sign for sign in tree.text]
        terms = [side if isinstance(side, NoBound) else as_term(self.number(side)) for side in sides]
        if "!=" in signs and len(signs) > 1:
            raise InputError("a chain with != has more than one reading; join its relations with `and`")
        joins_conditions = any(
            sign == "==" and isinstance(left, Conjunction) != isinstance(right, Conjunction)
            for left, sign, right in zip(sides, signs, sides[1:])
        )
        if joins_conditions and set(signs) != {"=="}:
            raise InputError("this is a chain in mathematics, and compares two conditions in C; add brackets")
        links = [_link(left, sign.replace("!", "="), right) for left, sign, right in zip(terms, signs, terms[1:])]
        cleared = [(link.sign, self.rows.cleared(link.left, link.right)) for link in links if link]
        whole = Conjunction(tuple([Relation(left, sign, right) for sign, (left, right) in cleared]))
        whole = whole if cleared else logic.stated(1)
        return logic.connected("not", [whole], self.scope) if "!=" in signs else whole

    def _logic(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        if len(set(tree.text)) > 1:
            raise InputError("`or` beside `xor` has more than one reading; add brackets")
        parts = yield from self.values(tree.parts, frame, tree)
        return logic.connected(tree.text[0], list(map(self.whole, parts)), self.scope)

    def _not(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        return logic.connected(
            "not", list(map(self.whole, (yield from self.values(tree.parts, frame, tree)))), self.scope
        )

    def _member(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        """Its parts are the element, what is said of it, and the set."""
        return (yield from self.values(tree.parts[1:2], frame, tree))[0]

    def _in_set(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        yield from self.values((), frame, tree)
        if tree.text != "N" or tree.parts[0].text != self.rows.indexing.size:
            raise InputError("variables range over the reals, and not over the integers or any other such set")
        return logic.stated(1)

    def _misplaced(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        yield from self.values((), frame, tree)
        raise InputError(_MISPLACED[tree.kind])

    def _choice(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        """A branch that a constant condition rules out is not read, as x[i - 1] is not for i = 0."""
        cases: list[tuple[Meant, Meant]] = []
        otherwise = tree.parts[-1]
        for test, branch in zip(tree.parts[:-1:2], tree.parts[1::2]):
            (condition,) = yield from self.values([test], frame, tree)
            if (known := logic.condition_of(condition, self.scope)) != 0:
                if known == 1:
                    otherwise = branch
                    break
                cases.append((condition, (yield from self.values([branch], frame, tree))[0]))
        value = logic.chosen(cases, (yield from self.values([otherwise], frame, tree))[0], self.scope)
        if not isinstance(value, Conjunction) and any(part.kind in STATEMENTS for part in (tree.parts[1], otherwise)):
            raise InputError("one branch is a relation and another a number; put the conditional in brackets")
        return value

    def _cases(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        has_default = tree.parts[-1].kind == "name" and tree.parts[-1].text.lower() in ("otherwise", "else")
        parts = yield from self.values(tree.parts[: -1 if has_default else None], frame, tree)
        cases = [(self.whole(condition), value) for value, condition in zip(parts[::2], parts[1::2])]
        logic.require_agreement(cases, self.scope)
        return logic.chosen(cases, parts[-1] if has_default else None, self.scope)

    def _cells(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        return Spread(tuple((yield from self.values(tree.parts, frame, tree))))

    def _entry(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        return (yield from entries.written_entry(self, tree, frame))

    def _output(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        listed, *indices = yield from self.values(tree.parts, frame, tree)
        return entries.item_of(listed, indices)

    def _gather(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        return gather(tree.text, spread((yield from self.values(tree.parts, frame, tree))), self.rows)

    def whole(self, meant: Meant) -> Meant:
        """A list of relations says them all."""
        items = meant.items if isinstance(meant, Listed) and not isinstance(meant, Outcome) else None
        if not items or not all(isinstance(i.item if isinstance(i, Each) else i, Conjunction) for i in items):
            return meant
        return gather("and", items, self.rows)

    def number(self, meant: Meant) -> Value:
        return meant if isinstance(meant, Term) else logic.number_of(meant, self.scope)


_RULES: dict[str, Callable[[Meaning, Tree, Frame], Recursive[Meant]]] = {
    "group": Meaning._group,
    "sum": Meaning._sum,
    "minus": Meaning._minus,
    "product": Meaning._product,
    "multiple": Meaning._multiple,
    "power": Meaning._power,
    "positive_part": Meaning._positive_part,
    "bars": Meaning._bars,
    "chain": Meaning._chain,
    "logic": Meaning._logic,
    "not": Meaning._not,
    "member": Meaning._member,
    "in_set": Meaning._in_set,
    "every": Meaning._misplaced,
    "range": Meaning._misplaced,
    "choice": Meaning._choice,
    "cases": Meaning._cases,
    "cells": Meaning._cells,
    "entry": Meaning._entry,
    "output": Meaning._output,
    "gather": Meaning._gather,
    "loop": looping.loop,
    "call": calling.call,
    "body": branching.body,
    "outcome": branching.outcome,
}
