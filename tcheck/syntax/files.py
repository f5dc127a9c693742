"""Reading files within their limits, and writing them whole or not at all."""

import json
import os
import sys
from typing import Any

from tcheck.syntax.errors import MOST_JSON, MOST_TEXT, InputError

Path = str | os.PathLike[str]


def name_of(path: Path) -> str:
    return "stdin" if path == "-" else os.fspath(path)


def read_text(path: Path, limit: int = MOST_TEXT) -> str:
    """The text of a UTF-8 file; "-" is stdin."""
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise InputError(f"{name_of(path)} is larger than the limit of {limit // 10**6} MB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {name_of(path)}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name_of(path)}, line {line}: this is not UTF-8 text; save it as UTF-8") from None


def read_json(path: Path) -> Any:
    text = read_text(path, MOST_JSON)
    try:
        return json.loads(text, parse_float=_decimal, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"{name_of(path)}, line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: this is not valid, complete JSON ({error.msg})") from None
    except InputError as error:
        raise InputError(f"{name_of(path)}: {error}") from None
    except (RecursionError, ValueError, ArithmeticError):
        raise InputError(f"{name_of(path)} has brackets too deep or a number too long to read") from None


def _decimal(text: str) -> int | str:
    """5.0 is the integer 5. Any other decimal keeps its digits, to be read exactly."""
    whole, _, rest = text.partition(".")
    return int(whole) if rest and not rest.strip("0") else text


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"the key {key!r} is given twice in one object; keep one")
        found[key] = value
    return found


def read_versioned(path: Path, format_name: str, version: int) -> dict[str, Any]:
    data = read_json(path)
    if not isinstance(data, dict) or data.get("format") != format_name:
        raise InputError(f'{name_of(path)} is not a {format_name} file: it lacks "format": "{format_name}"')
    found = data.get("version")
    if type(found) is not int or found < 1:
        raise InputError(f'{name_of(path)} needs a "version", such as {version}')
    if found > version:
        raise InputError(
            f"{name_of(path)} is {format_name} version {found}, and this tcheck reads up to version "
            f"{version}; upgrade tcheck"
        )
    return data


def write_whole(path: Path, content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    # A device or a pipe cannot be replaced, and holds no file to be left half written.
    in_place = os.path.exists(path) and not os.path.isfile(path)
    target = os.fspath(path) if in_place else os.path.realpath(path)
    draft = target if in_place else f"{target}.{os.getpid()}.part"
    try:
        with open(draft, "wb") as file:
            file.write(data)
        if not in_place:
            os.replace(draft, target)
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(path)}: {error.strerror}") from None
    finally:
        if not in_place and os.path.exists(draft):
            os.remove(draft)
