"""Gives names their meanings, and tells an assignment `t = ...` from an equation."""

import re
from collections.abc import Callable, Container, Sequence

from tcheck.common.errors import InputError
from tcheck.core.terms import Term
from tcheck.reading.calls import keyword_of
from tcheck.reading.cursor import Row
from tcheck.reading.frames import OwnFunction
from tcheck.reading.functions import is_function
from tcheck.reading.meaning import Meaning
from tcheck.reading.names import FUNCTION_WORDS, name_key
from tcheck.reading.statements import Statement
from tcheck.reading.subscripts import number_in
from tcheck.reading.trees import Tree, subtrees
from tcheck.reading.values import Conjunction, Listed, Meant, NoBound, Unset

# A comment is taken whole, so that it uses no name. The group is a relation that cannot be an assignment.
_WORDS = re.compile(r"#.*|(==|!=|[<>≤≥≠⩽⩾∈]|\\(?:[lgn]eq?|[lg]t|in|[lg]eqslant)(?![a-zA-Z]))|\w+")
_RELATION = "<"


class Definitions:
    """For one text. `outside` holds the words of the assumptions that were given beside it."""

    def __init__(self, meaning: Meaning, text: str, outside: Container[str], is_code: bool) -> None:
        self.meaning, self.scope, self.text, self.outside = meaning, meaning.scope, text, outside
        self.is_code = is_code
        self._assigned: set[str] = set()
        self._in_functions: set[str] = set()  # the names that their bodies use, besides their parameters
        self._last_use: dict[str, int] = {}

    def assigns(self, row: Row, has_parameters: bool) -> bool:
        """As an equation it would be about a name that nothing has mentioned yet, and that a later line uses.

        In code, `x = max(x, 0)` changes a variable too.
        """
        name = row.tokens[0].text
        key = name_key(name)
        if not self._last_use:
            self._last_use = {_RELATION if word[1] else word[0]: word.start() for word in _WORDS.finditer(self.text)}
        typed = re.split(r"\W", self.text[row.places[0] : row.places[1]].lstrip("\\"))[0]
        is_entry = (number_in(key) or ("",))[0] in self.meaning.rows.indexing.stems
        if self._last_use.get(_RELATION if is_entry or name in self._in_functions else typed, 0) < row.end:
            return False
        if sum(token.text == "=" for token in row.tokens) > 1:
            return False
        if has_parameters:
            return "." not in name and not is_function(name) and key not in self.scope.functions
        if key in self._assigned:
            return self._last_use.get(_RELATION, 0) > row.end
        own = any(tree.kind == "name" and tree.text == name for token in row.tokens[2:] for tree in subtrees(token))
        known = key in self.scope.variables or key in self.scope.definitions or name in self.outside
        in_code = self.is_code or self.text.find("==", row.end) > 0
        changes = name not in self.outside and key not in self.scope.definitions and in_code if own else not known
        self._assigned.update([key] * changes)
        return changes

    def carry_out(self, statement: Statement) -> None:
        names = [tree.text for tree in statement.defines]
        if statement.parameters is not None:
            self._define_function(statement, names[0])
            return
        if statement.tree.kind == "outcome":
            values = list(self.meaning.of(statement.tree).items)
        else:
            values = list(map(self.meaning.of, statement.tree.parts if len(names) > 1 else [statement.tree]))
        for name, own in zip(names, values):
            if statement.updates:
                self._let_change(name)
            self._define(name, own)
            self._assigned.update([name_key(name)] * (len(names) > 1))

    def _let_change(self, name: str) -> None:
        key = name_key(name)
        if key in self.scope.variables and name in self.outside:
            raise InputError(f"{name} changes here, so its assumption needs a place; give it a line `assume ...`")
        if key in self.scope.definitions and key not in self._assigned:
            raise InputError(f"{name} is defined with :=, and cannot change; assign it with =")
        self._assigned.add(key)

    def _define(self, name: str, meant: Meant) -> None:
        if name.lower() in FUNCTION_WORDS or "." in name or name_key(name) in self.scope.functions:
            raise InputError(f"{name} cannot be defined; choose another name")
        shown = None if isinstance(meant, Listed | NoBound | Unset) else self.meaning.number(meant)
        key = name_key(name)
        again = key in self._assigned and (key in self.scope.definitions or key in self.scope.variables)
        self.scope.define(
            name, meant, shown if isinstance(shown, Term) or not isinstance(meant, Conjunction) else None, again
        )
        if again:
            self.meaning.forget()

    def _is_mentioned(self, name: str) -> bool:
        return name in self.outside or name in self.scope.definitions or name in self.scope.variables

    def _define_function(self, statement: Statement, name: str) -> None:
        key, written = name_key(name), statement.parameters or ()
        parameters = tuple([name_key(keyword_of(tree) or tree.text) for tree in written])
        defaults = tuple([self.meaning.of(tree.parts[1]) for tree in written if keyword_of(tree)])
        if not all(map(keyword_of, written[len(written) - len(defaults) :])):
            raise InputError(f"the parameters of {name} that have defaults must come last")
        _refuse_hidden_parameters(parameters, statement.tree, self._is_mentioned)
        if "." in name or key in self.scope.functions or key in self.scope.definitions or key in self.scope.variables:
            raise InputError(f"{name} is already in use; give this function another name")
        if len(set(parameters)) != len(parameters):
            raise InputError(f"two parameters of {name} have the same name")
        earlier = (
            [own.body for own in self.scope.functions.values() if isinstance(own, OwnFunction)]
            if is_function(name)
            else []
        )
        for called in [tree for body in (statement.tree, *earlier) for tree in subtrees(body) if tree.kind == "call"]:
            if name_key(called.text) == key:
                raise InputError(
                    f"{name} is used before its definition ends, and recursion cannot be read; write the steps out"
                )
            known = is_function(called.text) or name_key(called.text) in self.scope.functions
            if (
                not known
                and called.parts[0].text != "["
                and called.text not in ("range", self.meaning.rows.indexing.size)
            ):
                raise InputError(
                    f"{called.text} is not a known function here; define it above. Recursion cannot be read"
                )
        self.scope.functions[key] = OwnFunction(parameters, statement.tree, defaults)
        self._in_functions |= {tree.text for tree in subtrees(statement.tree) if tree.kind == "name"} - {*parameters}
        if is_function(name):
            self.meaning.forget()


def _refuse_hidden_parameters(parameters: Sequence[str], body: Tree, is_mentioned: Callable[[str], bool]) -> None:
    """In f(v) := v1 + v2, those would be the same two variables for every v. Likewise ax in f(x)."""
    names = {name_key(tree.text) for tree in subtrees(body) if tree.kind == "name"}
    for name in sorted(names.difference(parameters)):
        stem = (number_in(name) or ("",))[0]
        if stem in parameters and stem not in names:
            raise InputError(f"{name} is a name of its own, and no entry of the parameter {stem}; write {stem}[1]")
        may_be_a_product = len(name) == 2 and name.isalpha() and name[1] in parameters
        if may_be_a_product and (name[1] not in names or is_mentioned(name[0])):
            raise InputError(f"{name} is a name of its own, and no product; write {name[0]}*{name[1]}")
