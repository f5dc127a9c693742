"""Finds the arguments of maxima that can never be the largest in a region."""

from tcheck.core.forms import Arguments, Form, minus
from tcheck.core.steps import Fact, Order
from tcheck.search.region import Region, value_at


class Pruner:
    """An edit for `Atoms.rewrite` that drops dominated arguments, and records why for the core."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.orders: list[Order] = []
        self.drops: dict[int, tuple[int, ...]] = {}
        self._inside = region.point()
        self._profiles: dict[Form, tuple[Form, int]] = {}
        self._answers: dict[tuple[Form, Form], int | None] = {}

    def __call__(self, node: int, args: Arguments) -> Arguments:
        # Two arguments are comparable only if they agree on every atom that the region leaves free.
        profiles = self._profiles
        for arg in args.difference(profiles):
            free = frozenset([pair for pair in arg if pair[0] not in self.region.atoms])
            profiles[arg] = free, value_at(arg, self._inside)
        rivals: dict[Form, list[Form]] = {}
        for arg in args:
            rivals.setdefault(profiles[arg][0], []).append(arg)
        if len(rivals) == len(args):
            return args
        drops = [position for group in rivals.values() if len(group) > 1 for position in self._contest(group)]
        if not drops:
            return args
        self.drops[node] = tuple(drops)
        return args.difference([self.orders[position].loser for position in drops])

    def used(self) -> set[Fact]:
        return {fact for order in self.orders for fact, _ in order.weights[1:]}

    def _contest(self, group: list[Form]) -> list[int]:
        profiles = self._profiles
        group.sort(key=lambda arg: -profiles[arg][1])
        kept: list[Form] = []
        drops = []
        for arg in group:
            for other in kept:
                if (position := self._order(other, arg)) is not None:
                    drops.append(position)
                    break
            else:
                for other in [other for other in kept if profiles[other][1] == profiles[arg][1]]:
                    if (position := self._order(arg, other)) is not None:
                        drops.append(position)
                        kept.remove(other)
                kept.append(arg)
        return drops

    def _order(self, winner: Form, loser: Form) -> int | None:
        if (winner, loser) not in self._answers:
            self.region.tick()
            weights = self.region.proves(minus(winner, loser))
            self._answers[winner, loser] = None if weights is None else len(self.orders)
            if weights is not None:
                self.orders.append(Order(winner, loser, weights))
        return self._answers[winner, loser]
