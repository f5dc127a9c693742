"""Reports."""

import os
from collections.abc import Sequence

from tcheck.api.chapter import results_of
from tcheck.common.clock import DEFAULT_TIMEOUT
from tcheck.common.errors import InputError
from tcheck.common.files import Path
from tcheck.common.writing import require_writable, write_whole
from tcheck.display.explanation import definition_sections
from tcheck.display.report import document
from tcheck.display.statements import result_of
from tcheck.results import Results
from tcheck.running.collection import Collection, Source


def report(output: Path, *, files: Sequence[Source] = (), timeout: float | None = DEFAULT_TIMEOUT) -> Results:
    """Check the chapter, or the results of these files, and write them up as .html or .tex."""
    ending = os.path.splitext(output)[1].lower()
    if ending not in (".html", ".tex"):
        raise InputError(f"cannot tell the format of {os.fspath(output)}; end its name with .html or .tex")
    require_writable(output)
    collection = Collection(files)
    checked = collection.check(collection.wanted, timeout)
    names = [os.path.basename(file) for file in collection.sources if isinstance(file, str | os.PathLike)]
    title = f"Results in {', '.join(names)}" if names else "Checked results" if files else "The depth of ReLU networks"
    definitions = definition_sections([each.declaration for each in checked])
    graph = collection.dependencies.outline(collection.wanted)
    write_whole(output, document(ending, title, graph, list(map(result_of, checked)), definitions))
    return results_of(checked)
