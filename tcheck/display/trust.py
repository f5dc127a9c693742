"""What a result's status rests on."""

from tcheck.records import Line, Result, Section

CORE = "The core: the kernel's rules, and the checker that replayed the proof of each finite identity."


def sections_of(result: Result) -> list[Section]:
    """The explanation, then what is taken on trust."""
    if not result:
        return [section for section in result._explain() if section.title != "Proof"]
    cited = [line for c in result._cited for line in (Line(f"{c.name} (cited, not proved): {c.title}."), *c.statement)]
    return [*result._explain(), Section("Trusted", [Line(CORE), *(cited or [Line("No outside statement is cited.")])])]
