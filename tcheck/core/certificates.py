"""Checks that a symmetrised sum of two-layer terms is the maximum. docs/certificates.md says why it is sound.

Both sides are symmetric, so let x1 >= ... >= xn. Under one ordering of its vertices, the term max(A, B)
is (A + B)/2 + |w.x|/2, where w lists the signed degrees in the graph B - A as its vertices are deleted
from largest to smallest. All terms are walked together, one prefix of w at a time.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from math import factorial, gcd, lcm
from typing import NamedTuple

from tcheck.core.terms import Rational, exact, require

Edge = tuple[int, int, int]  # two vertices, and how much more often B has the edge than A
Move = tuple[int, int, int]  # a signed degree, the graph that is left, and how many vertices give these
Hinge = tuple[int, ...]


class Pair(NamedTuple):
    coefficient: Rational
    first: Sequence[tuple[int, int]]  # edges between vertices 1 to n
    second: Sequence[tuple[int, int]]


class Graphs:
    """Numbers signed graphs without isolated vertices; g ^ 1 is g with every sign changed.

    Graphs with one number are isomorphic. Isomorphic graphs mostly get one number, and need not.
    """

    def __init__(self, n: int, tick: Callable[[], None]) -> None:
        self.n, self.tick = n, tick
        self.sizes: list[int] = []
        self.moves: list[tuple[Move, ...] | None] = []
        self._edges: list[tuple[Edge, ...]] = []
        self._numbers: dict[tuple[Edge, ...], int] = {}
        self._endings: dict[tuple[int, int], list[tuple[Hinge, int]]] = {}
        self._shared: dict[tuple[int, int, int], tuple[int, int, int]] = {}  # equal triples are stored once

    def number(self, edges: Sequence[Edge]) -> int:
        # Three rounds of colour refinement, in integers, choose a relabelling and a sign. The constants only keep
        # different neighbourhoods from adding up alike: a collision misses a merge, which costs time and no more.
        degrees, colours, balance = [0] * self.n, [0] * self.n, 0
        for i, j, weight in edges:
            degrees[i] += weight * weight + 8
            degrees[j] += weight * weight + 8
        for i, j, weight in edges:
            balance += weight * (degrees[i] * degrees[j] + 1000)
        sign = -1 if balance < 0 else 1
        for i, j, weight in edges:
            colours[i] += (degrees[j] + 101 * sign * weight) ** 2
            colours[j] += (degrees[i] + 101 * sign * weight) ** 2
        for i, j, weight in edges:
            degrees[i] -= (colours[j] * (weight * sign + 4099) % 1009 + 1) * 1024
            degrees[j] -= (colours[i] * (weight * sign + 4099) % 1009 + 1) * 1024
        order = sorted(range(self.n), key=degrees.__getitem__)
        label = sorted(range(self.n), key=order.__getitem__)
        moved = [
            (label[i], label[j], sign * w) if label[i] < label[j] else (label[j], label[i], sign * w)
            for i, j, w in edges
        ]
        key = tuple(sorted(moved))
        found = self._numbers.get(key)
        if found is None:
            key = tuple(map(self._shared.setdefault, key, key))
            found = self._numbers[key] = len(self.sizes)
            self._edges.append(key)
            self.sizes += [len({vertex for edge in key for vertex in edge[:2]})] * 2
            self.moves += [None, None]
        return found + (sign < 0)

    def expand(self, graph: int) -> tuple[Move, ...]:
        """The ways to delete one vertex that has an edge."""
        if graph & 1:
            found = [
                (-degree, rest ^ 1, count) for degree, rest, count in self.moves[graph ^ 1] or self.expand(graph ^ 1)
            ]
        else:
            self.tick()
            edges, degrees = self._edges[graph // 2], defaultdict[int, int](int)
            for i, j, weight in edges:
                degrees[i] += weight
                degrees[j] += weight if i != j else 0
            counts = Counter([(d, self.number([e for e in edges if e[0] != v != e[1]])) for v, d in degrees.items()])
            found = [(degree, rest, count) for (degree, rest), count in counts.items()]
        moves = self.moves[graph] = tuple(found)
        return moves

    def step(self, state: dict[int, int], vertices: int) -> dict[int, dict[int, int]]:
        """Delete one of the remaining vertices in every way: coefficients by degree, then by graph."""
        following: dict[int, dict[int, int]] = defaultdict(dict)
        sizes, moves = self.sizes, self.moves
        following[0] = {graph: c * (vertices - sizes[graph]) for graph, c in state.items() if sizes[graph] < vertices}
        for graph, coefficient in state.items():
            for degree, rest, count in moves[graph] or self.expand(graph):
                table = following[degree]
                share = coefficient if count == 1 else coefficient * count
                table[rest] = table[rest] + share if rest in table else share
        return following

    def endings(self, graph: int, vertices: int) -> list[tuple[Hinge, int]]:
        """Each list of degrees that deleting all the vertices gives, and how often. For small graphs."""
        if (graph, vertices) not in self._endings:
            found: Counter[Hinge] = Counter({(): 1} if vertices == 0 else {})
            for degree, table in self.step({graph: 1}, vertices).items():
                for rest, ways in table.items():
                    found.update({(degree, *end): ways * more for end, more in self.endings(rest, vertices - 1)})
            self._endings[graph, vertices] = list(found.items())
        return self._endings[graph, vertices]


class SymmetricSum:
    """The sum of the pairs over all permutations. Coefficients are kept as integers, times `scale`."""

    def __init__(
        self, n: int, pairs: Sequence[Pair], tick: Callable[[], None] = lambda: None, graphs: Graphs | None = None
    ) -> None:
        """A search may share `graphs` between sums. A check never does."""
        require(type(n) is int and n >= 1, "n must be an integer, at least 1")
        self.n, self.graphs = n, graphs or Graphs(n, tick)
        self.scale = 2 * lcm(*[exact(pair.coefficient).denominator for pair in pairs])
        self.start: dict[int, int] = defaultdict(int)
        self.longest = 0
        loops = links = 0
        for coefficient, first, second in pairs:
            tick()
            require(len(first) == len(second), "the two sides of a pair have different lengths")
            ends = [vertex for i, j in (*first, *second) for vertex in (i, j)]
            require(all(type(v) is int and 1 <= v <= n for v in ends), "a vertex is not an integer from 1 to n")
            half = coefficient.numerator * self.scale // (2 * coefficient.denominator)
            signed: Counter[tuple[int, int]] = Counter((min(edge) - 1, max(edge) - 1) for edge in second)
            signed.subtract((min(edge) - 1, max(edge) - 1) for edge in first)
            self.start[self.graphs.number([(i, j, weight) for (i, j), weight in signed.items() if weight])] += half
            self.longest = max(self.longest, sum(map(abs, signed.values())))
            own_loops = sum(i == j for i, j in (*first, *second))
            loops += half * own_loops
            links += half * (2 * len(first) - own_loops)
        # In how many orderings a loop, or another edge, takes its value from place k.
        self.mean = [loops * factorial(n - 1) + links * 2 * (n - k) * factorial(max(n - 2, 0)) for k in range(1, n + 1)]

    def defects(self) -> Iterator[Hinge]:
        """Each hinge that does not cancel, then () if the linear part is not x1. Nothing means verified."""
        linear, pooled = list(self.mean), defaultdict[Hinge, int](int)
        for hinge, coefficient in self.hinges():
            if min(accumulate(hinge)) >= 0:  # w.x >= 0 on the whole cone
                for place, entry in enumerate(hinge):
                    if entry:
                        linear[place] += coefficient * entry
            elif (size := gcd(*hinge)) > 1 or 2 * sum(map(abs, hinge)) <= self.longest:
                pooled[tuple([entry // size for entry in hinge])] += coefficient * size
            else:  # no multiple of it is short enough to occur, so nothing else can cancel it
                yield hinge
        yield from (hinge for hinge, coefficient in pooled.items() if coefficient)
        if linear != [self.scale] + [0] * (self.n - 1):
            yield ()

    def hinges(self) -> Iterator[tuple[Hinge, int]]:
        """Each w once, up to sign, with its coefficient if that is not zero."""
        pending: list[tuple[Hinge, dict[int, int]]] = [((), self.start)]
        while pending:
            prefix, state = pending.pop()
            remaining = self.n - len(prefix)
            if remaining == 0 or (remaining <= 3 and any(prefix)):
                totals: dict[Hinge, int] = {}
                for graph, coefficient in state.items():
                    for suffix, count in self.graphs.endings(graph, remaining):
                        totals[suffix] = totals.get(suffix, 0) + coefficient * count
                yield from [(prefix + suffix, total) for suffix, total in totals.items() if total]
                continue
            self.graphs.tick()
            if not all(state.values()):
                state = {graph: coefficient for graph, coefficient in state.items() if coefficient}
            following = self.graphs.step(state, remaining)
            if not any(prefix):  # |w.x| = |-w.x|, so the first entry that is not zero is made positive
                for degree in [degree for degree in following if degree < 0]:
                    for graph, coefficient in following.pop(degree).items():
                        following[-degree][graph ^ 1] = following[-degree].get(graph ^ 1, 0) + coefficient
            pending += [((*prefix, degree), table) for degree, table in following.items() if table]

    def value_at(self, point: Sequence[int]) -> Fraction:
        """The sum at a point with integer coordinates."""
        require([type(x) for x in point] == [int] * self.n, "the point needs n integer coordinates")
        ordered = sorted(point, reverse=True)
        states: dict[int, dict[int, int]] = {0: self.start}  # by the value of w.x so far
        remaining = self.n
        for height in [x - ordered[-1] for x in ordered if x > ordered[-1]]:  # w.x ignores a common shift
            merged: dict[int, Counter[int]] = defaultdict(Counter)
            for value, state in states.items():
                self.graphs.tick()
                for degree, table in self.graphs.step(state, remaining).items():
                    merged[value + degree * height].update(table)
            states, remaining = dict(merged), remaining - 1
        hinges = factorial(remaining) * sum(abs(value) * sum(state.values()) for value, state in states.items())
        return Fraction(hinges + sum(weight * x for weight, x in zip(self.mean, ordered)), self.scale)
