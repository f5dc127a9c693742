"""Results in a terminal. Users' text is always a Text, so rich never reads it as markup."""

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from tcheck.display.trust import sections_of
from tcheck.results import BLOCKED, FAILED, UNDECIDED, VERIFIED, Graph, Result, Results, Section, listing
from tcheck.syntax.errors import printable

STYLES = {VERIFIED: "bold green", FAILED: "bold red", BLOCKED: "bold yellow", UNDECIDED: "bold magenta"}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def console() -> Console:
    return _Console(highlight=False)


def show_text(text: str) -> None:
    """Plain text, with its first word in colour if that is a status."""
    shown = Text(text)
    if (status := text.split(maxsplit=1)[0]) in STYLES:
        shown.stylize(STYLES[status], 0, len(status))
    console().print(shown, soft_wrap=True)


def show_table(results: Results, verbose: bool) -> None:
    out = console()
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in ("Result", "Title", "Status", "For all", "Time"):
        table.add_column(
            heading,
            justify="right" if heading == "Time" else "left",
            overflow="fold",
            no_wrap=heading in ("Status", "Time"),
        )
    for result in results:
        status = Text.assemble((result.status, STYLES[result.status]), "*" * bool(result._cited))
        # Each condition stays on one line.
        conditions = "; ".join(part.replace(" ", "") for part in result.parameters.split("; "))
        table.add_row(
            Text(result.name),
            Text(printable(result.title)),
            status,
            Text(printable(conditions)),
            f"{result.seconds:.2f}s",
        )
    out.print(table)
    for result in results:
        if result._cited:
            out.print(
                Text(f"\n* {result.name} cites {listing(c.name for c in result._cited)}: taken on trust, not proved.")
            )
    for result in results:
        if verbose or not result:
            out.print()
            show_result(result, verbose)
    counts = [f"{count} {status}" for status in STYLES if (count := sum(r.status == status for r in results))]
    out.print(Text("\n" + ", ".join(counts), style=STYLES[results.status]))


def show_result(result: Result, verbose: bool) -> None:
    out = console()
    out.print(
        Text.assemble(
            (result.name, "bold"), "  ", (result._standing(), STYLES[result.status]), "  ", printable(result.title)
        )
    )
    for line in result._details():
        _show_line(out, line)
    sections: list[Section] = [*(sections_of(result) if verbose else []), *result._instance]
    for section in sections:
        out.print(Text(f"\n{section.title}", style="bold"))
        for entry in section.lines:
            whole = str(entry)
            parts = (
                [whole]
                if len(whole) < out.width - 2 or not (entry.words and entry.formula)
                else [printable(entry.words), f"    {entry.formula}"]
            )
            for part in parts:
                _show_line(out, part)


def _show_line(out: Console, line: str) -> None:
    indent = 2 + len(line) - len(line.lstrip())
    if not out.is_terminal:  # a formula stays on one line, for grep and for copying
        out.print(Text(f"  {line}"), soft_wrap=True)
    else:
        out.print(Padding(Text(line.lstrip()), (0, 0, 0, indent), expand=False))


def show_tree(graph: Graph) -> None:
    """Each result above what it uses. A result that was already opened is not opened again."""
    opened: set[str] = set()

    def branch(id_: str) -> Tree:
        entry = graph.entries[id_]
        note = " (cited)" if entry.cited else " (see above)" if id_ in opened and entry.uses else ""
        tree = Tree(
            Text.assemble(
                (entry.name, "bold"), (note, "yellow" if entry.cited else "dim"), "  ", printable(entry.title)
            )
        )
        if id_ not in opened:
            opened.add(id_)
            tree.children = [branch(used) for used in entry.uses]
        return tree

    used = {id_ for entry in graph.entries.values() for id_ in entry.uses}
    for root in [id_ for id_ in graph.entries if id_ not in used]:
        console().print(branch(root))
