"""Looks for a certificate: each signed graph is a column of hinges, and one exact linear system combines them."""

import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, combinations_with_replacement
from math import gcd

from tcheck.common.clock import Clock
from tcheck.core.certificates import Graphs, Hinge, Pair, SymmetricSum
from tcheck.search.linear_algebra import solve

PRIME = 2**61 - 1
MOST_ROWS = 4000  # after folding
COPIES = 3  # folded rows that each hinge is added to

Side = tuple[tuple[int, int], ...]


def find(n: int, clock: Clock) -> list[Pair] | None:
    """With ⌊(n − 1)/2⌋ edges a side, which Rueß et al. show to be necessary. Loops are tried only if needed."""
    for loops in (False, True):
        if found := with_coefficients(n, list(_pairs(n, max((n - 1) // 2, 1), loops, clock)), clock):
            return found
    return None


def _pairs(n: int, longest: int, loops: bool, clock: Clock) -> Iterator[Pair]:
    """Up to relabelling, the shortest first. An edge on both sides only adds one of the first two."""
    yield from [Pair(1, [edge], [edge]) for edge in [(1, 1), (1, 2)][:n]]
    graphs, level = Graphs(n, clock.tick), list[tuple[Side, Side]]([((), ())])
    for size in range(1, 2 * longest + 1):
        grown: dict[int, tuple[Side, Side]] = {}
        for short, other in level:
            clock.tick()
            reach = min(n, max([vertex for edge in short + other for vertex in edge], default=0) + 2)
            for edge in (combinations_with_replacement if loops else combinations)(range(1, reach + 1), 2):
                if edge not in other:
                    signed = [
                        (i - 1, j - 1, other.count((i, j)) - (*short, edge).count((i, j)))
                        for i, j in {*short, *other, edge}
                    ]
                    grown.setdefault(graphs.number(signed) // 2, (other, (*short, edge)))
        level = list(grown.values())
        yield from [Pair(1, *sides) for sides in level] * (size % 2 == 0)


def with_coefficients(n: int, pairs: Sequence[Pair], clock: Clock) -> list[Pair] | None:
    """Some of the pairs, with coefficients that make them a certificate unless the folding was unlucky."""
    import flint

    columns = _Columns(n, min(2 * len(pairs) + 20, MOST_ROWS), clock)
    folded = [*map(columns.of, pairs), [2] + [0] * (n + columns.rows - 1)]
    reduced, rank = flint.nmod_mat(folded, PRIME).transpose().rref()
    pivots: list[int] = []
    for column in range(len(folded)):
        pivots += [column] * (len(pivots) < rank and int(reduced[len(pivots), column]) != 0)
    if len(pairs) in pivots:
        return None
    used = [column for row, column in enumerate(pivots) if int(reduced[row, len(pairs)])]
    clock.look()
    coefficients = solve(list(zip(*[folded[column] for column in (*used, len(pairs))])))
    if coefficients is None:
        return None
    return [pairs[column]._replace(coefficient=value) for column, value in zip(used, coefficients)]


class _Columns:
    """Twice a pair's sum over all permutations: its linear part, and then its hinges, folded at random."""

    def __init__(self, n: int, rows: int, clock: Clock) -> None:
        self.n, self.rows, self.clock = n, rows, clock
        self._graphs = Graphs(n, clock.tick)
        self._choose = random.Random(0)
        self._places: dict[Hinge, list[tuple[int, int]]] = {}

    def of(self, pair: Pair) -> list[int]:
        total = SymmetricSum(self.n, [pair._replace(coefficient=1)], graphs=self._graphs)
        column = total.mean + [0] * self.rows
        for hinge, coefficient in total.hinges():
            for row, weight in self._places.get(hinge) or self._placed(hinge):
                column[row] += coefficient * weight
        return column

    def _placed(self, hinge: Hinge) -> list[tuple[int, int]]:
        if min(accumulate(hinge)) >= 0:  # linear where the variables descend
            places = list(enumerate(hinge))
        elif (size := gcd(*hinge)) > 1:
            least = tuple([entry // size for entry in hinge])
            places = [(row, size * weight) for row, weight in self._places.get(least) or self._placed(least)]
        else:
            places = [
                (self.n + row, self._choose.randint(1, 99)) for row in self._choose.sample(range(self.rows), COPIES)
            ]
        return self._places.setdefault(hinge, places)
