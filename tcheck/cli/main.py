"""The entry point: every way out becomes an exit status, never a traceback."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from tcheck.cli import arguments, commands
from tcheck.syntax.errors import InputError, printable

BAD_INPUT, UNDECIDED, INTERRUPTED, CLOSED_PIPE = 2, 3, 130, 141


def main(argv: Sequence[str]) -> int:
    try:
        options = arguments.parse(argv)
        status = commands.COMMANDS.get(options.command, commands.one_result)(options)
        sys.stdout.flush()
        return status
    except InputError as error:
        return _stop(str(error), BAD_INPUT)
    except MemoryError:
        return _stop("out of memory, with no verdict", UNDECIDED)
    except KeyboardInterrupt:
        return _stop("interrupted", INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush would fail again
        return CLOSED_PIPE
    except OSError as error:
        return _stop(str(error), BAD_INPUT)


def _stop(message: str, status: int) -> int:
    print(f"tcheck: {printable(message)}", file=sys.stderr)
    return status


def run() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A proof is millions of small objects with no cycles among them; scanning them only costs time.
    gc.set_threshold(1_000_000, 50, 100)
    status = main(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
