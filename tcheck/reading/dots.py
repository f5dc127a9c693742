"""Writes out the names that dots stand for."""

import re
from collections.abc import Sequence

from tcheck.common.errors import MOST_VARIABLES, Misread
from tcheck.reading.trees import Forest, Tree

UNCLEAR = "dots need a plain numbered name at each end, as in max(x1, ..., x5)"


def written_out(parts: list[Tree], forest: Forest, operators: Sequence[str] = ()) -> tuple[list[Tree], list[str]]:
    """For `x1, ..., x5`, `x1 + ... + x5` and `x1 <= ... <= x5`. The operators stand between the parts."""
    if "dots" not in {part.kind for part in parts}:
        return parts, list(operators)
    joints = ["+", *operators] if operators else [","] * len(parts)  # the one before each part
    whole, joined = [], []
    for position, (joint, part) in enumerate(zip(joints, parts)):
        names = [part]
        if part.kind == "dots":
            if (
                not 0 < position < len(parts) - 1
                or joints[position + 1] != joint
                or "-" in (joint, joints[position - 1])
            ):
                raise Misread(part.at, UNCLEAR)
            earlier = parts[position - 2] if position > 1 and joints[position - 1] == joint else None
            names = _between(earlier, parts[position - 1], parts[position + 1], part.at, forest)
        whole += names
        joined += [joint] * len(names)
    return whole, joined[1:]


def _between(earlier: Tree | None, first: Tree, last: Tree, at: int, forest: Forest) -> list[Tree]:
    start, stop = _numbered(first), _numbered(last)
    if not (start and stop and start[0] == stop[0] and start != stop):
        raise Misread(at, UNCLEAR)
    stem, step = start[0], 1 if start < stop else -1
    before = _numbered(earlier) if earlier else None
    if (before and before[0] == stem and before[1] != start[1] - step) or stem[-1].isdigit():
        raise Misread(at, "these dots could count in more than one way; write the names out")
    if abs(stop[1] - start[1]) >= MOST_VARIABLES:
        raise Misread(at, f"a claim may have at most {MOST_VARIABLES:,} variables")
    forest.reserve(abs(stop[1] - start[1]), at)
    return [forest.tree("name", f"{stem}{index}", at) for index in range(start[1] + step, stop[1], step)]


def _numbered(tree: Tree) -> tuple[str, int] | None:
    match = re.fullmatch(r"(.*?)(0|[1-9][0-9]{0,99})", tree.text) if tree.kind == "name" else None
    return (match[1], int(match[2])) if match else None
