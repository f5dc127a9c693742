"""Certificates: against the n! loop, and the full reduction of many random terms."""

import gc
import random
import sys
import time
from fractions import Fraction
from itertools import accumulate, islice, permutations
from math import factorial, gcd

from benchmarks.families import TEN, certificate
from benchmarks.measuring import TCHECK, median_run, run, show
from tcheck.core.certificates import Pair, SymmetricSum


def plain_loop_seconds(n: int, sample: int = 2000) -> float:
    """The time to collect each term's hinge under every permutation, extrapolated from a sample of them."""
    terms = certificate(n)["terms"]
    hinges: dict[tuple[int, ...], int] = {}
    linear = [0] * n
    started = time.process_time()
    for term in terms:
        weight, (first, second) = Fraction(term["coefficient"]).numerator, term["pair"]
        for place in islice(permutations(range(n)), sample):
            hinge = [0] * n
            for i, j in first:
                top = min(place[i - 1], place[j - 1])
                hinge[top] -= 1
                linear[top] += weight
            for i, j in second:
                hinge[min(place[i - 1], place[j - 1])] += 1
            if min(accumulate(hinge)) < 0:
                size = gcd(*hinge)
                key = tuple([entry // size for entry in hinge])
                hinges[key] = hinges.get(key, 0) + weight * size
    return (time.process_time() - started) * factorial(n) / min(sample, factorial(n))


def random_pairs(n: int, count: int, loops: bool, edges: int = 5) -> list[Pair]:
    """With 215-digit coefficients. Edges are drawn uniformly, and may repeat."""
    choose = random.Random(0)
    possible = [(i, j) for j in range(1, n + 1) for i in range(1, j + loops)]
    return [
        Pair(
            choose.randrange(-(10**215), 10**215), choose.choices(possible, k=edges), choose.choices(possible, k=edges)
        )
        for _ in range(count)
    ]


def measure() -> bool:
    checked = median_run([*TCHECK, "certificate", str(TEN)], 600)
    plain = plain_loop_seconds(10)
    rows = [
        ["max10.json, the whole command", f"{checked.cpu_seconds:.2f}", f"{checked.megabytes:.0f}", ""],
        [
            "max10.json, the n! loop (extrapolated)",
            f"{plain:,.0f}",
            "",
            f"{plain / checked.cpu_seconds:,.0f} times as long",
        ],
    ]
    for n, count, loops in ((11, 16_000, 0), (12, 40_000, 0), (11, 16_000, 1)):
        found = run([sys.executable, "-m", "benchmarks.certificates", str(n), str(count), str(loops)], 3600)
        note = f"{int(found.output):,} hinges left"
        rows.append(
            [
                f"{count:,} random terms, n = {n}" + ", with loops" * loops,
                f"{found.cpu_seconds:.1f}",
                f"{found.megabytes:.0f}",
                note,
            ]
        )
    show(["task", "CPU s", "MB", ""], rows)
    return checked.status == 0


if __name__ == "__main__":
    gc.set_threshold(1_000_000, 50, 100)  # as the command does
    size, terms, with_loops = map(int, sys.argv[1:])
    print(sum(1 for hinge in SymmetricSum(size, random_pairs(size, terms, bool(with_loops))).defects() if hinge))
