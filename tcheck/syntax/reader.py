"""Reads a text of definitions, assumptions, and claims or expressions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tcheck.core.terms import Claim, Relation, Term
from tcheck.syntax.errors import MOST_TEXT, InputError, Misread
from tcheck.syntax.formulas import Formula, name
from tcheck.syntax.grammar import Scope, as_term
from tcheck.syntax.scanner import statements
from tcheck.syntax.spelling import plain_spelling
from tcheck.syntax.tokens import Token

_SIGNS = {"=": "==", "≤": "<=", "≥": ">="}


class Written(NamedTuple):
    """A claim, with the words that it was given in."""

    text: str
    claim: Claim
    assumed: tuple[str, ...] = ()
    named: Mapping[str, Term] = {}

    def assuming(self, relations: Sequence[Relation], text: str) -> "Written":
        claim = Claim(self.claim.relations, (*self.claim.assumptions, *relations))
        return self._replace(claim=claim, assumed=(*self.assumed, text))

    def formulas(self) -> dict[Term, Formula]:
        """The named terms, to be shown by their names."""
        return {term: name(text) for text, term in self.named.items() if term.args}


class Reader:
    """Reads texts that share their variables and definitions."""

    def __init__(self) -> None:
        self.definitions: list[str] = []
        self.scope = Scope()
        self._named: dict[str, Term] = {}

    def claims(self, text: str, origin: str = "", assume: Sequence[str] = ()) -> list[Written]:
        """The claims of a text, each under the assumptions above it and those of `assume`."""
        found: list[Written] = []
        assumptions: list[Relation] = []
        assumed: list[str] = []
        unused = None
        with self._reading(text, origin) as parts:
            for tokens, words in parts:
                if tokens[0].type == "_ASSUME":
                    assumptions += self._relations(tokens[1:], tokens[0])
                    assumed.append(words[len("assume") :].lstrip())
                    unused = unused or tokens[0]
                else:
                    claim = Claim(self._relations(tokens, tokens[0]), tuple(assumptions))
                    found.append(Written(words, claim, tuple(assumed), self._named))
                    unused = None
            if unused and found:
                raise Misread(unused.start_pos, "an assumption holds for the claims below it; move this one up")
        if not found:
            raise InputError(f"{origin or 'the text'} holds no claim; write one such as max(x, y) >= x")
        for assumption in assume:
            found = self.assuming(found, assumption)
        return found

    def assuming(self, claims: list[Written], assumption: str) -> list[Written]:
        for part in self.claims(assumption, "the assumption"):
            if part.assumed:
                raise InputError("an assumption cannot hold `assume` lines of its own; give each on its own")
            claims = [claim.assuming(part.claim.relations, part.text) for claim in claims]
        return claims

    def expressions(self, text: str, origin: str = "") -> list[tuple[str, Term]]:
        found = []
        with self._reading(text, origin) as parts:
            for tokens, words in parts:
                for token in tokens:
                    if token.type in ("RELATION", "_ASSUME"):
                        raise Misread(token.start_pos, "an expression is wanted here; leave out the relation")
                found.append((words, as_term(self.scope.parse(tokens)[0])))
        if not found:
            raise InputError(f"{origin or 'the text'} holds no expression; write one such as max(x, y)")
        return found

    @contextmanager
    def _reading(self, text: str, origin: str) -> Iterator[Iterator[tuple[list[Token], str]]]:
        if len(text) > MOST_TEXT:
            raise InputError(f"the text is larger than the limit of {MOST_TEXT // 10**6} MB")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        try:
            yield self._past_definitions(text, plain_spelling(text))
        except Misread as error:
            raise error.located(text, origin) from None

    def _past_definitions(self, text: str, plain: str) -> Iterator[tuple[list[Token], str]]:
        for tokens in statements(plain):
            words = _words(text, plain, tokens)
            if len(tokens) > 2 and tokens[0].type == "NAME" and tokens[1].type == "DEFINE":
                value, *rest = self.scope.parse(tokens[2:])
                if rest:
                    raise Misread(rest[0].start_pos, "a definition names an expression; put the claim below it")
                self.scope.define(tokens[0], value)
                self._named[str(tokens[0])] = as_term(value)
                self.definitions.append(words)
            else:
                yield tokens, words

    def _relations(self, tokens: list[Token], first: Token) -> tuple[Relation, ...]:
        parts = self.scope.parse(tokens) if tokens else []
        if len(parts) < 3:
            raise Misread(
                (tokens[-1] if tokens else first).end_pos,
                "there is no relation; add ==, <=, <, >= or >. To continue a statement, end its line with an operator",
            )
        sides = [as_term(side) for side in parts[::2]]
        signs = [_SIGNS.get(sign, str(sign)) for sign in parts[1::2]]
        return tuple(map(Relation, sides, signs, sides[1:]))


def _words(text: str, plain: str, tokens: list[Token]) -> str:
    """A statement's own lines, as one line."""
    start, end = plain.rfind("\n", 0, tokens[0].start_pos) + 1, plain.find("\n", tokens[-1].end_pos)
    lines = text[start : len(text) if end < 0 else end]
    return " ".join(re.sub(r"#[^\n\u2028\u2029\x85]*|\ufeff|\\$", "", lines).split())
