"""Gives names their meanings, and tells an assignment `t = ...` from an equation."""

import re
from collections.abc import Container

from tcheck.common.errors import InputError
from tcheck.core.terms import Term
from tcheck.reading.frames import OwnFunction
from tcheck.reading.functions import is_function
from tcheck.reading.meaning import Meaning
from tcheck.reading.names import FUNCTION_WORDS, name_key
from tcheck.reading.parser import Row
from tcheck.reading.statements import Statement
from tcheck.reading.trees import subtrees
from tcheck.reading.values import Conjunction, Listed, Meant, NoBound

_WORDS = re.compile(r"#.*|\w+|==|[<>]")  # a comment is taken whole, so that it uses no name


class Definitions:
    """For one text. `outside` holds the words of the assumptions that were given beside it."""

    def __init__(self, meaning: Meaning, text: str, outside: Container[str]) -> None:
        self.meaning, self.scope, self.text, self.outside = meaning, meaning.scope, text, outside
        self._assigned: set[str] = set()
        self._last_use: dict[str, int] = {}

    def assigns(self, row: Row, has_parameters: bool) -> bool:
        """As an equation it would be about a name that nothing has mentioned yet, and that a later line uses."""
        name = row.tokens[0].text
        key = name_key(name)
        if not self._last_use:
            self._last_use = {word[0]: word.start() for word in _WORDS.finditer(self.text)}
        if self._last_use.get(re.split(r"\W", self.text[row.places[0] : row.places[1]].lstrip("\\"))[0], 0) < row.end:
            return False
        if has_parameters:
            return "." not in name and not is_function(name) and key not in self.scope.functions
        if key in self._assigned:
            return any(self._last_use.get(sign, 0) > row.end for sign in ("==", "<", ">"))
        own = any(tree.kind == "name" and tree.text == name for token in row.tokens[2:] for tree in subtrees(token))
        known = key in self.scope.variables or key in self.scope.definitions or name in self.outside
        if not own and not known:
            self._assigned.add(key)
        return not own and not known

    def define(self, name: str, meant: Meant) -> None:
        if name.lower() in FUNCTION_WORDS or "." in name or name_key(name) in self.scope.functions:
            raise InputError(f"{name} cannot be defined; choose another name")
        shown = None if isinstance(meant, Listed | NoBound) else self.meaning.number(meant)
        again = name_key(name) in self._assigned and name_key(name) in self.scope.definitions
        self.scope.define(
            name, meant, shown if isinstance(shown, Term) or not isinstance(meant, Conjunction) else None, again
        )
        if again:
            self.meaning.forget()

    def define_function(self, statement: Statement, name: str) -> None:
        key, parameters = name_key(name), tuple([tree.text for tree in statement.parameters or ()])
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
        self.scope.functions[key] = OwnFunction(parameters, statement.tree)
        if is_function(name):
            self.meaning.forget()
