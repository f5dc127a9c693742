"""The tokens of the claim language."""

from typing import Any


class Token(str):
    """What lark's parser needs of a token, and no more: a long text has very many."""

    __slots__ = ("arguments", "end_pos", "scope", "start_pos", "type")
    line = column = end_line = end_column = None
    type: str
    start_pos: int
    end_pos: int
    arguments: list[str]  # the texts of the arguments that an END closes, or that a RECALL stands for
    scope: Any


def token_at(kind: str, text: str, start: int, end: int) -> Token:
    token = Token(text)
    token.type, token.start_pos, token.end_pos = kind, start, end
    return token
