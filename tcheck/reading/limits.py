"""Reads what stands below and above a \\sum, a \\max or a \\min."""

import re

from tcheck.common.errors import Misread
from tcheck.reading.trees import Forest, Tree, subtrees

_OPERATOR = re.compile(r"\\?(\w+?|∑)(?:\\(?:no)?limits)?\s*_\s*(\{.*?(?<!\\)\}|.)(?:\s*\^\s*(.*))?", re.DOTALL)
_INDICES = r"([a-z](?:,[a-z])*)"
_BOUND = r"(\w+(?:[-+][0-9]+)?)"
_UNCLEAR = "these limits cannot be read; write them as in _{i=1}^n, _{1 \\le i \\le n} or _{1 \\le i < j \\le n}"


def gathered(token: Tree, body: Tree, forest: Forest) -> Tree:
    operator, below, above = _OPERATOR.fullmatch(token.text).groups()  # type: ignore[union-attr]
    for index, low, high in reversed(_ranges(_plain(below), _plain(above or ""), token.at)):
        ends = tuple([_bound(end, token.at, forest) for end in (low, high)])
        body = forest.loop(index, token.at, body, forest.tree("range", "", token.at, ends))
    name = operator if operator in ("max", "min") else "sum"
    return forest.tree("gather", name, token.at, (body,))


def _plain(script: str) -> str:
    script = re.sub(r"\\(?:leqslant|leq|le)(?![a-z])|<=|⩽", "≤", script)
    script = re.sub(r"\\[lc]?dots|\.\.\.?|⋯", "…", script).replace(r"\in", "∈").replace(r"\lt", "<")
    return re.sub(r"\\[,;!{}]|[\s{}]", "", script)


def _ranges(below: str, above: str, at: int) -> list[tuple[str, str, str]]:
    """Each index with its first and last value. An empty end is that of the claim's other ranges."""
    if above and (match := re.fullmatch(f"{_INDICES}={_BOUND}", below)) and re.fullmatch(_BOUND, above):
        return [(index, match[2], above) for index in match[1].split(",")]
    below = re.sub(r"∈\[(\w+)\]$", r"=1…\1", below)
    if not above and (match := re.fullmatch(f"{_INDICES}[=∈]{_BOUND},?…,?{_BOUND}", below)):
        return [(index, match[2], match[3]) for index in match[1].split(",")]
    parts = re.split("([<≤])", below)
    if parts[0][:1].isalpha():
        parts = ["", "≤", *parts]
    if re.fullmatch("[i-l](,[i-l])*", parts[-1]) or len(parts) == 3:
        parts += ["≤", ""]
    low, *middle, high = parts[::2]
    ends_fit = all(re.fullmatch(f"{_BOUND}?", end) for end in (low, high))
    if above or not middle or not ends_fit or not all(re.fullmatch(_INDICES, names) for names in middle):
        raise Misread(at, _UNCLEAR)
    ranges, last = [], high + "-1" * (parts[-2] == "<")
    for names, sign in zip(middle, parts[1::2]):
        ranges += [(index, low + "+1" * (sign == "<"), last) for index in names.split(",")]
        low = names
    return ranges


def _bound(text: str, at: int, forest: Forest) -> Tree:
    first, *steps = re.split("([-+])", text)
    if first[:1].isdigit() and not first.isdigit():
        raise Misread(at, _UNCLEAR)
    tree = forest.tree("number" if first.isdigit() else "name" if first else "implied", first, at)
    numbers = [forest.tree("number", step, at) for step in steps[1::2]]
    return forest.tree("sum", tuple(steps[::2]), at, (tree, *numbers)) if steps else tree


def over_a_set(call: Tree, forest: Forest) -> Tree:
    """\\max\\{x_i + y_i\\} runs over all i. Any other call stays as it is."""
    (group,) = call.parts
    if call.text not in ("max", "min") or group.text != r"\{" or len(group.parts) > 1:
        return call
    inside = subtrees(group)
    letters = {tree.text[-1] for tree in inside if tree.kind == "name" and re.search("_[ijk]$", tree.text)}
    if len(letters) != 1 or any(tree.kind == "loop" for tree in inside):
        return call
    every = forest.tree("range", "set", call.at, (forest.tree("implied", "", call.at),) * 2)
    return forest.tree("gather", call.text, call.at, (forest.loop(letters.pop(), call.at, group.parts[0], every),))
