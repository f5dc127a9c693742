"""Runs one process, and reports its time and peak memory. Needs a POSIX system."""

import os
import platform
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table

TCHECK = [sys.executable, "-m", "tcheck"]


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    status: int
    output: str


def run(command: Sequence[str], limit: float) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stdin=subprocess.DEVNULL)
        timer = threading.Timer(limit, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        timer.cancel()
        output.seek(0)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(seconds, usage.ru_utime + usage.ru_stime, megabytes, process.returncode, output.read())


def median_run(command: Sequence[str], limit: float, repeats: int = 3) -> Run:
    """The middle one of a few runs; a slow command runs once."""
    runs = [run(command, limit)]
    runs += [run(command, limit) for _ in range(repeats - 1 if runs[0].seconds < 5 else 0)]
    return sorted(runs)[len(runs) // 2]


def show(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    table = Table(*headings, box=box.MARKDOWN)
    for row in rows:
        table.add_row(*row)
    Console(width=160, highlight=False).print(table)


def machine() -> str:
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
