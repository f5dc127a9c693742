"""Optional libraries."""

from importlib import import_module
from typing import Any

from tcheck.common.errors import InputError


class MissingExtra(InputError, ImportError):
    pass


def optional(module: str, extra: str, task: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        library = module.partition(".")[0]
        raise MissingExtra(
            f"{task} needs {library}. Install it with: pip install {library}  "
            f'(or, in a clone of tcheck: pip install ".[{extra}]")'
        ) from None
