"""Forms that mean one thing in mathematics, and another inside a piece of code."""

import re

from tcheck.common.errors import Misread
from tcheck.reading.conditions import is_interval
from tcheck.reading.trees import Tree, subtrees


def is_typed(code: str) -> bool:
    """As C and shaders are, and JavaScript is not."""
    return bool(re.search(r"\b(?:float|double)[ ]+\w", code))


def refuse_what_c_reads_otherwise(root: Tree, typed: bool) -> None:
    for tree in subtrees(root):
        if tree.kind == "chain" and len(tree.text) > 1:
            raise Misread(tree.at, "in C and JavaScript a chain compares a condition with a number; write &&")
        if (tree.kind, tree.text) == ("chain", ("=",)):
            raise Misread(tree.at, "in C and JavaScript = assigns, even in a condition; write ==")
        if tree.kind == "minus" and tree.parts[0].kind == "minus" and tree.parts[0].at == tree.at + 1:
            raise Misread(tree.at, "in C and JavaScript -- subtracts 1; write -= 1, on a line of its own")
        if typed and (tree.kind, tree.text) == ("product", "/") and all(map(_is_integer, tree.parts)):
            raise Misread(tree.at, "in C a quotient of integers is rounded; write one with a point, as in 9.0/5")


def _is_integer(tree: Tree) -> bool:
    number = tree.parts[0] if tree.kind == "minus" else tree
    return number.kind == "number" and number.text.isdigit()


def refuse_what_python_reads_otherwise(root: Tree) -> None:
    for tree in subtrees(root):
        if tree.kind == "member" and is_interval(tree.parts[2]):
            raise Misread(tree.at, "in Python these are two values, and no interval; write a chain, or a set")
