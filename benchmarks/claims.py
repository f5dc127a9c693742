"""tcheck's whole process, beside the solving time alone of each peer in its better encoding."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import TCHECK, median_run, run, show

PEERS = {"z3": ("ite", "fresh"), "cvc5": ("ite", "fresh"), "sympy": ("own",)}


class Answer(NamedTuple):
    seconds: float  # the limit, unless it was decided correctly
    verdict: str


def _peer(peer: str, path: Path, expected: str, limit: float) -> Answer:
    best = Answer(limit, "undecided")
    for encoding in PEERS[peer]:  # a later encoding only has to beat the earlier one
        command = [sys.executable, "-m", "benchmarks.peers", peer, encoding, str(max(best.seconds, 0.1)), str(path)]
        verdict, seconds = run(command, limit + 120).output.split() or ("undecided", limit)
        if verdict == expected and float(seconds) < best.seconds:
            best = Answer(float(seconds), verdict)
        elif verdict not in (expected, "undecided") and best.verdict == "undecided":
            best = Answer(limit, "wrong")
    return best


def _cell(answer: Answer) -> str:
    return {"undecided": "-", "wrong": "wrong"}.get(answer.verdict, f"{answer.seconds:.2f}")


def compare(files: Mapping[str, Path], peers: Sequence[str], limit: float) -> bool:
    """Print the table. Returns whether tcheck decided every claim correctly."""
    rows = []
    columns: dict[str, list[Answer]] = {name: [] for name in ("tcheck", *peers)}
    for name, path in files.items():
        print(name, file=sys.stderr)
        expected = "failed" if name.startswith("false") else "verified"
        own = median_run([*TCHECK, "prove", "--file", str(path), "--timeout", str(limit)], limit + 60)
        verdict = {0: "verified", 1: "failed"}.get(own.status, "undecided")
        correct = verdict == expected and own.output.startswith(expected)
        columns["tcheck"].append(
            Answer(own.seconds, verdict)
            if correct
            else Answer(limit, "undecided" if verdict == "undecided" else "wrong")
        )
        for peer in peers:
            columns[peer].append(_peer(peer, path, expected, limit))
        own_cell, *others = [_cell(column[-1]) for column in columns.values()]
        rows.append([name, own_cell, f"{own.megabytes:.0f}", *others])
    totals = {name: sum(answer.seconds for answer in column) for name, column in columns.items()}
    decided = {name: sum(a.verdict in ("verified", "failed") for a in column) for name, column in columns.items()}
    rows.append(["decided", str(decided["tcheck"]), "", *[str(decided[peer]) for peer in peers]])
    rows.append([f"total, with - as {limit:g} s", f"{totals['tcheck']:.1f}", "", *[f"{totals[p]:.1f}" for p in peers]])
    show(["claim", "tcheck (s)", "MB", *[f"{peer} (s)" for peer in peers]], rows)
    for peer in peers:
        behind = max(own.seconds - other.seconds for own, other in zip(columns["tcheck"], columns[peer]))
        ratio = totals[peer] / totals["tcheck"]
        print(f"{peer} takes {ratio:.1f} times as long; tcheck is at most {max(behind, 0):.2f} s behind on a claim")
    return decided["tcheck"] == len(files)
