"""Loads files of results: the chapter by its package name, a user's by its path."""

import importlib
import os
import pkgutil
import sys
import traceback
import types
from functools import cache

from tcheck.core.terms import Rejected
from tcheck.syntax.errors import InputError
from tcheck.syntax.files import Path, read_text
from tcheck.syntax.spelling import natural_order
from tcheck.theory.declarations import REGISTER, Declaration

CHAPTER = "tcheck.proofs"


@cache
def chapter() -> tuple[Declaration, ...]:
    names = [found.name for found in pkgutil.iter_modules(importlib.import_module(CHAPTER).__path__)]
    modules = [importlib.import_module(f"{CHAPTER}.{name}") for name in names]
    found = [declared for module in modules for declared in getattr(module, REGISTER, ())]
    return tuple(sorted(found, key=lambda declared: natural_order(declared.id)))


def load(path: Path) -> list[Declaration]:
    """Run a Python file, and return the results that it declares."""
    source, folder = read_text(path), os.path.dirname(os.path.abspath(path))
    module = types.ModuleType(f"tcheck_results_{len(sys.modules)}")
    module.__file__ = os.fspath(path)
    sys.modules[module.__name__] = module
    sys.path.append(folder)  # so that it can import the files beside it
    try:
        exec(compile(source, module.__file__, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(described(error, module.__file__)) from None
    finally:
        sys.path.remove(folder)
    if not hasattr(module, REGISTER):
        raise InputError(f"{module.__file__} declares no result; decorate a proof with @tcheck.theory.result")
    return getattr(module, REGISTER)


def place_of(error: BaseException, file: str, otherwise: int | None = None) -> str:
    """The last line of the file that ran before the error."""
    lines = [otherwise] + [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
    ]
    if isinstance(error, SyntaxError) and error.filename == file:
        lines.append(error.lineno)
    return os.path.basename(file) + (f", line {lines[-1]}" if lines[-1] else "")


def described(error: BaseException, file: str) -> str:
    words = error.msg if isinstance(error, SyntaxError) else str(error)
    kind = "" if isinstance(error, InputError | Rejected) else f"{type(error).__name__}: "
    return f"{place_of(error, file)}: {kind}{words}"
