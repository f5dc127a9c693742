"""What a tree means: its term, or its relations. A tree with no listed meaning is refused."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from tcheck.common.errors import InputError, Misread
from tcheck.common.numbers import power
from tcheck.common.recursion import Recursive, unwound
from tcheck.core.terms import COMPARE, Relation, Term
from tcheck.reading import calls, literals
from tcheck.reading.dots import UNCLEAR
from tcheck.reading.functions import Function, library_and_name
from tcheck.reading.names import FUNCTION_WORDS, INFINITIES, NOT_NUMBERS, name_key, symbol_key
from tcheck.reading.scanner import Scanner
from tcheck.reading.scope import Scope, as_term
from tcheck.reading.statements import statements
from tcheck.reading.trees import Tree
from tcheck.reading.values import Conjunction, Listed, Meant, NoBound, extreme, real

LOOK_EVERY = 2_000  # trees between looks at the clock
_TERM_KINDS = ("max", "min", "abs", "relu")
_OPPOSITE = {NoBound.ABOVE: NoBound.BELOW, NoBound.BELOW: NoBound.ABOVE}


class Frame:
    """The values of the parameters of one call, and of the trees that have been read with them."""

    def __init__(self, bound: dict[str, Meant], called_at: int | None = None) -> None:
        self.bound = bound
        self.called_at = called_at  # a fault in a function's definition is shown at its call
        self.known: dict[Tree, Meant] = {}


@cache
def _parsed(definition: str) -> Tree:
    (statement,) = statements(Scanner(definition, set(), lambda: None), expressions=True)
    return statement.tree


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

    def __init__(self, scope: Scope, look: Callable[[], None]) -> None:
        self.scope, self.look = scope, look
        self.lonely: dict[Term, int] = {}
        self._top = Frame({})
        self._at = 0
        self._trees = 0

    def of(self, tree: Tree) -> Any:
        try:
            return unwound(self._values([tree], self._top, tree))[0]
        except InputError as error:
            raise Misread(self._at, str(error)) from None

    def _values(self, trees: Sequence[Tree], frame: Frame, parent: Tree) -> Recursive[list[Any]]:
        """What the trees mean. A fault that is found next is shown at their parent."""
        known, found = frame.known, []
        for tree in trees:
            if tree not in known:
                self._trees += 1
                if self._trees % LOOK_EVERY == 0:
                    self.look()
                self._at = tree.at if frame.called_at is None else frame.called_at
                known[tree] = (yield _RULES[tree.kind](self, tree, frame)) if tree.parts else self._leaf(tree, frame)
            found.append(known[tree])
        self._at = parent.at if frame.called_at is None else frame.called_at
        return found

    def _leaf(self, tree: Tree, frame: Frame) -> Meant:
        name = tree.text
        if tree.kind == "number":
            return literals.value_of(name)
        if tree.kind == "dots":
            raise InputError(UNCLEAR)
        if tree.kind == "symbol":
            return self.scope.lookup(symbol_key(name), name)
        if name in frame.bound:
            return frame.bound[name]
        if name_key(name) in self.scope.definitions:
            return self.scope.definitions[name_key(name)]
        library, word = library_and_name(name)
        if word in INFINITIES:
            return NoBound.ABOVE
        if name == "None":
            return NoBound.DEFAULT
        if word in FUNCTION_WORDS:
            raise InputError(f"{name} needs its arguments in brackets, as in {name}(x)")
        if name in NOT_NUMBERS or library != "-":
            raise InputError(f"{name} is not a rational number; write one, or give the variable another name")
        return self.scope.lookup(name_key(name), name)

    def _group(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        items = yield from self._values(tree.parts, frame, tree)
        if len(items) > 1:
            return Listed(tuple(items))
        if tree.text in ("[", r"\{") and _may_be_rounded(tree.parts[0]):
            raise InputError("these brackets may stand for an integer or fractional part; write round ones")
        return items[0]

    def _sum(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        parts = yield from self._values(tree.parts, frame, tree)
        signs = [1] + [1 if sign == "+" else -1 for sign in tree.text]
        return self.scope.linear(list(zip(signs, map(real, parts))))

    def _minus(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        (value,) = yield from self._values(tree.parts, frame, tree)
        return _OPPOSITE[value] if value in _OPPOSITE else self.scope.linear([(-1, real(value))])

    def _product(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        left, right = map(real, (yield from self._values(tree.parts, frame, tree)))
        if isinstance(right, Term):
            if tree.text == "/" or isinstance(left, Term):
                what = "a quotient by a variable" if tree.text == "/" else "a product of variables"
                raise InputError(f"{what} is not piecewise linear; one side must be a number")
            return self.scope.linear([(left, right)])
        if tree.text == "|":
            raise InputError("these bars can be paired in two ways; write abs(...)")
        if tree.text == "/" and right == 0:
            raise InputError("this divides by zero; change the denominator")
        return self.scope.linear([(Fraction(1, right) if tree.text == "/" else right, left)])

    def _multiple(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        """A defined name before a bracket, which is a product only if the name is a number."""
        (value,) = yield from self._values(tree.parts, frame, tree)
        if isinstance(value, Term):
            raise InputError("a defined name takes no arguments; write it alone")
        return value

    def _power(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        base, exponent = map(real, (yield from self._values(tree.parts, frame, tree)))
        if isinstance(base, Term) or isinstance(exponent, Term) or exponent.denominator != 1:
            raise InputError("this power is not piecewise linear; only a number may be raised, to a whole exponent")
        return power(base, exponent)

    def _positive_part(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        (part,) = tree.parts
        inside = part.parts if part.kind == "group" and len(part.parts) == 1 else tree.parts  # [x]^+ is usual
        return self.scope.apply("relu", list(map(real, (yield from self._values(inside, frame, tree)))))

    def _bars(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        return self.scope.apply("abs", list(map(real, (yield from self._values(tree.parts, frame, tree)))))

    def _chain(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        sides = yield from self._values(tree.parts, frame, tree)
        signs = ["==" if sign == "=" else sign for sign in tree.text]
        terms = [side if isinstance(side, NoBound) else as_term(real(side)) for side in sides]
        links = [_link(*link) for link in zip(terms, signs, terms[1:])]
        return Conjunction(tuple(filter(None, links)) or (Relation(as_term(0), "<", as_term(1)),))

    def _and(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        parts = yield from self._values(tree.parts, frame, tree)
        if not all(isinstance(part, Conjunction) for part in parts):
            raise InputError("`and` joins relations; between numbers, & is a bit operation, and a minimum is min(a, b)")
        return Conjunction(tuple(relation for part in parts for relation in part.relations))

    def _call(self, tree: Tree, frame: Frame) -> Recursive[Meant]:
        args = tree.parts[0].parts
        function = calls.function_called(tree.text, args)
        if function.parameters in ("...", "[...]"):
            return (yield from self._extreme(function, tree, frame))
        parameters = calls.parameters_of(function)
        values: list[Meant] = []
        for parameter, arg in zip(parameters, calls.matched(tree.text, parameters, args)):
            (value,) = (yield from self._values([arg], frame, tree)) if arg else [NoBound.DEFAULT]
            if value is NoBound.DEFAULT and parameter.default:
                (value,) = yield from self._values([_parsed(parameter.default)], Frame({}, self._at), tree)
            values.append(value)
        if tree.text in ("torch.max", "torch.min") and not isinstance(values[1], Term):
            raise InputError(f"{tree.text} takes a number for an axis; write {tree.text}imum(x, y)")
        if function.definition in ("max", "min"):
            return extreme(function.definition, values, self.scope)
        if function.definition in _TERM_KINDS:
            return self.scope.apply(function.definition, list(map(real, values)))
        inner = Frame({parameter.names[0]: value for parameter, value in zip(parameters, values)}, self._at)
        return (yield from self._values([_parsed(function.definition)], inner, tree))[0]

    def _extreme(self, function: Function, tree: Tree, frame: Frame) -> Recursive[Meant]:
        args, kind = tree.parts[0].parts, function.definition
        if function.note and (len(args) > 1 or args[0].kind != "group" or len(args[0].parts) == 1):
            raise InputError(f"{tree.text} {function.note}")
        if keyword := next(filter(None, map(calls.keyword_of, args)), None):
            raise InputError(f"{tree.text} has no keyword {keyword} that tcheck reads; give only the numbers")
        values = yield from self._values(args, frame, tree)
        if len(values) == 1 and isinstance(values[0], Listed):
            values = list(values[0].items)
        if len(values) == 1 and isinstance(values[0], Term):
            self.lonely.setdefault(term := as_term(self.scope.apply(kind, values)), self._at)
            return term
        return extreme(kind, values, self.scope)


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
    "and": Meaning._and,
    "call": Meaning._call,
}
