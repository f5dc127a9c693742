"""Everything as plain text. This is all that `tcheck prove` imports of the views."""

from typing import Any

from tcheck.common.errors import listing, printable, shortened
from tcheck.common.numbers import write_number
from tcheck.reading.written import squeezed
from tcheck.records import (
    FAILED,
    FALSE,
    VERIFIED,
    CertificateVerdict,
    Graph,
    Outcome,
    Result,
    SpanVerdict,
    Verdict,
)

WIDEST = 300  # characters of one statement
MOST_READ_LINES = 8


def text_of(shown: Any) -> str:
    if isinstance(shown, list):
        return "\n".join(_summary(each) if isinstance(each, Result) and each else text_of(each) for each in shown)
    if isinstance(shown, Graph):
        return "\n".join(
            printable(entry.name + " (cited)" * entry.cited + (f" uses {', '.join(entry.uses)}" if entry.uses else ""))
            for entry in shown.entries.values()
        )
    return "\n  ".join(lines_of(shown))


def lines_of(shown: Any) -> list[str]:
    """The headline, then the details."""
    match shown:
        case Verdict():
            return _verdict_lines(shown)
        case SpanVerdict():
            return _span_lines(shown)
        case CertificateVerdict():
            return [f"{shown.status}  {_certified(shown)}", *_why_not(shown), *_changes(shown)]
        case Result():
            notation = list(map(str, shown._own_notation))
            return [_headline(shown), *shown.statement.splitlines(), *notation, *other_name(shown), *_why_not(shown)]
    from tcheck.display.descriptions import plain_lines

    return plain_lines(shown)


def label_of(outcome: Outcome) -> str:
    """The status, which for a failure says whether the statement is false."""
    if outcome.status != FAILED:
        return outcome.status
    return f"{FAILED}: {'false' if outcome.failure == FALSE else 'not proved'}"


def citing(result: Result) -> str:
    return f"citing {listing(cited.name for cited in result._cited)}" if result._cited else ""


def standing(result: Result) -> str:
    return ", ".join(filter(None, [label_of(result), citing(result)]))


def other_name(result: Result) -> list[str]:
    if not result.alias:
        return []
    return [printable(f"{result.alias.capitalize()} is another name for {result.name}.")]


def _headline(result: Result) -> str:
    return f"{result.name}  {standing(result)}  {printable(result.title)}"


def _summary(result: Result) -> str:
    hypotheses = [f"for {result.parameters}"] * bool(result.parameters) + [f"if {f}" for f in result._supposed]
    return _headline(result) + (f"  ({printable('; '.join(hypotheses))})" if hypotheses else "")


def _why_not(outcome: Outcome) -> list[str]:
    reason, found = printable(outcome.reason).splitlines(), outcome.counterexample
    if isinstance(outcome, Result):
        return [*reason, *[str(found)] * bool(found)]
    if found:
        return [*reason, f"false{' ' if found.point else ':  '}{found}"]
    if outcome.status == FAILED and outcome.failure != FALSE:
        return [f"not proved: {reason[0]}", *reason[1:]]
    return reason


def _verdict_lines(verdict: Verdict) -> list[str]:
    lines = [f"{verdict.status}  {shortened(printable(verdict.claim), WIDEST)}"]
    lines += [f"assuming {shortened(printable(text), WIDEST)}" for text in verdict.assumptions]
    if not verdict._written.relations:
        return [*lines, *_why_not(verdict)]
    lines += [*_read_otherwise(verdict), *_why_not(verdict)]
    lines += [] if verdict.counterexample else [_variables(verdict.variables)]
    return [*lines, *[f"note: {note}" for note in verdict.notes]]


def _read_otherwise(verdict: Verdict) -> list[str]:
    """The statements of the reading that differ from what was typed, in more than spaces."""
    written, reading = verdict._written, verdict._reading
    lines = [text for text in reading.wording.definitions if squeezed(text) not in written.typed]
    for (words, _), text in zip(written.assumed, reading.assumptions):
        lines += [f"assume {text}"] * (squeezed(words) not in ("", squeezed(text)))
    lines += [reading.claim] * (squeezed(written.words) not in ("", squeezed(reading.claim)))
    if len(lines) > MOST_READ_LINES:
        kept = MOST_READ_LINES // 2
        lines = [*lines[:kept], f"[{len(lines) - 2 * kept + 1:,} more lines; --json has them all]", *lines[1 - kept :]]
    heading = "read as" if written.words else "where"
    return [f"{heading if row == 0 else '':{len(heading)}} {shortened(text, WIDEST)}" for row, text in enumerate(lines)]


def _span_lines(span: SpanVerdict) -> list[str]:
    verb = {VERIFIED: "is", FAILED: "is not"}[span.status] if span.failure in (None, FALSE) else "may or may not be"
    summed = ", each summed over all permutations" * span.symmetric
    headline = f"{span.status}  {shortened(printable(span.target), WIDEST)} {verb} a combination of the generators"
    rows = [(c, shortened(printable(text), WIDEST)) for c, text in zip(span.coefficients or [], span.generators) if c]
    rows += [(weight, f"at {point}") for weight, point in span.obstruction or []]
    width = max((len(write_number(number)) for number, _ in rows), default=0)
    table = [f"{write_number(number):>{width}}  {text}" for number, text in rows]
    if span.rank is not None:
        unique = "unique" if span.rank == len(span.generators) else "not unique"
        table.append(f"rank {span.rank} of {len(span.generators)}, so the coefficients are {unique}")
    return [headline + summed, *_why_not(span), *table, *[_variables(span.variables)] * bool(span._read)]


def _certified(certificate: CertificateVerdict) -> str:
    if certificate.terms is None:
        return "the certificate"
    count = f"{certificate.terms:,} term{'s' * (certificate.terms != 1)}"
    return f"MAX_{certificate.n} = the weighted sum of {count}, each over all permutations"


def _changes(solved: CertificateVerdict) -> list[str]:
    if not solved or not solved._given:
        return []
    found = list(solved._pairs)
    changed = [str(place) for place, pair in enumerate(solved._given, 1) if pair.coefficient and pair not in found]
    if found == list(solved._given):
        return ["the given coefficients are right"]
    if not any(pair.coefficient for pair in solved._given):
        return []
    listed = f": term{'s' * (len(changed) > 1)} {shortened(', '.join(changed), 80)} had others" * bool(changed)
    return [f"the pairs are right, with new coefficients{listed}"]


def _variables(names: list[str]) -> str:
    return f"variables: {printable(', '.join(names)) or 'none'}"
