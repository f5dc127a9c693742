"""The shallowest network for MAX_N that can be composed of the pieces small enough to build."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from itertools import accumulate, count
from typing import NamedTuple

from tcheck.core.indices import Index, clog3
from tcheck.core.kernel import Theorem
from tcheck.theory.extraction import Circuit, Circuits, Extraction


class Piece(NamedTuple):
    inputs: int
    depth: int
    neurons: int  # at most; for planning, before anything is built


PIECES = (Piece(2, 1, 3), Piece(5, 2, 32), Piece(11, 3, 9000))
Derivations = Callable[[int], tuple[Theorem, Mapping[str, int]]]  # the theorem and parameters for a piece


class Plan(NamedTuple):
    neurons: int
    top: Piece | None = None
    groups: tuple[int, ...] = ()


@cache
def _reach(depth: int) -> int:
    return max([piece.inputs * _reach(depth - piece.depth) for piece in PIECES if piece.depth <= depth], default=1)


def chapter_depth(inputs: int) -> int:
    """Corollary 61's bound, for 4 inputs or more."""
    return clog3(Index(inputs - 2)).constant + 1


def tree_depth(inputs: int) -> int:
    return (inputs - 1).bit_length()


def least_depth(inputs: int) -> int:
    return next(depth for depth in count() if _reach(depth) >= inputs)


@cache
def plan(inputs: int, depth: int) -> Plan:
    """The fewest neurons for MAX of that many inputs, ready after `depth` layers."""
    options = [Plan(2 * depth)] if inputs == 1 else []
    for piece in PIECES:
        if piece.inputs <= inputs and piece.depth <= depth and piece.inputs * _reach(depth - piece.depth) >= inputs:
            groups = tuple((inputs + position) // piece.inputs for position in range(piece.inputs))
            options.append(
                Plan(piece.neurons + sum(plan(g, depth - piece.depth).neurons for g in groups), piece, groups)
            )
    return min(options, key=lambda option: option.neurons)


def predicted_neurons(inputs: int) -> int:
    return plan(inputs, least_depth(inputs)).neurons


class Maxima:
    def __init__(self, derivations: Derivations) -> None:
        self.circuits, self.derivations = Circuits(), derivations
        self._extraction = Extraction(self.circuits)
        self.used: Counter[int] = Counter()  # how often each piece was placed

    def of(self, entries: Circuit, depth: int | None = None) -> Circuit:
        depth = least_depth(len(entries)) if depth is None else depth
        _, top, groups = plan(len(entries), depth)
        if top is None:
            return entries
        edges = list(accumulate(groups, initial=0))
        inner = tuple(self.of(entries[start:end], depth - top.depth)[0] for start, end in zip(edges, edges[1:]))
        self.used[top.inputs] += 1
        return self.circuits.compose(self._extraction.witness(*self.derivations(top.inputs)), inner)
