"""The functions of the claim language. docs/claims.md lists them, and a test holds it to this table.

A name means what its library means by it. Where a row lists no library, it is the name on its own.
"""

import re
from typing import NamedTuple

from tcheck.common.errors import InputError, shortened

_LIBRARIES = {
    "numpy": "np numpy jnp jax.numpy",
    "torch": "torch F torch.nn.functional nn.functional",
    "math": "math Math",
    "sympy": "sp sympy tcheck",
}
LIBRARY_OF = {prefix: library for library, prefixes in _LIBRARIES.items() for prefix in prefixes.split()}


class Function(NamedTuple):
    names: str
    libraries: str  # "-" stands for no prefix
    parameters: str  # "..." for any number, "[...]" for one list; a default follows "="
    definition: str  # in the claim language, or the kind of a term
    note: str = ""  # said when it is called wrongly


_REDUCES = "reduces an array, along the axis that follows it; write max(x, y), or a list as in np.max([x, y])"
_CLIP = "min(max(x, {}), {})".format

TABLE = (
    Function("max maximum", "- math sympy", "...", "max"),
    Function("min minimum", "- math sympy", "...", "min"),
    Function("max amax", "numpy torch", "[...]", "max", _REDUCES),
    Function("min amin", "numpy torch", "[...]", "min", _REDUCES.replace("max", "min")),
    Function("maximum", "numpy torch", "x, y", "max(x, y)"),
    Function("minimum", "numpy torch", "x, y", "min(x, y)"),
    Function("abs", "- numpy torch math sympy", "x", "abs"),
    Function("relu", "- numpy torch sympy", "x", "relu"),
    Function("clip clamp", "- math", "x, low, high", _CLIP("low", "high")),
    Function("clip", "numpy", "x, a_min|min=-inf, a_max|max=inf", _CLIP("a_min", "a_max")),
    Function("clip clamp", "torch", "x, low|min=-inf, high|max=inf", _CLIP("low", "high")),
)

_ROWS = {(library, name): row for row in TABLE for library in row.libraries.split() for name in row.names.split()}


def library_and_name(spelling: str) -> tuple[str, str]:
    prefix, _, name = spelling.rpartition(".")
    if prefix and prefix not in LIBRARY_OF:
        raise InputError(
            f"{shortened(prefix)} is not a library that tcheck knows, and methods and attributes cannot be read; "
            "write a plain name, or a call such as max(x, y)"
        )
    return LIBRARY_OF.get(prefix, "-"), name.lower()


def function_named(spelling: str) -> Function:
    library, name = library_and_name(spelling)
    if library == "-" and (counted := re.fullmatch("(max|min)([1-9][0-9]{0,3})", name)):
        parameters = ", ".join(f"x{position}" for position in range(int(counted[2])))
        return Function(name, library, parameters, counted[1])
    if (library, name) not in _ROWS:
        raise InputError(
            f"{shortened(spelling)} is not a known function; the functions are max, min, abs, relu and clip. "
            "Write * for a product, x1 for an index, and NAME := expression for a definition"
        )
    return _ROWS[library, name]
