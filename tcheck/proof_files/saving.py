"""Saves proofs, and has the gate rule on saved ones. The search is not imported."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tcheck import gate
from tcheck.candidates import Argument
from tcheck.common.clock import Clock, OutOfTime
from tcheck.common.errors import MOST_SAVED_DIGITS, InputError
from tcheck.common.files import Path, name_of, read_versioned
from tcheck.common.numbers import save_number
from tcheck.common.writing import write_json
from tcheck.printing.plain import Wording
from tcheck.proof_files import steps
from tcheck.proof_files.claims import TermReader, TermWriter
from tcheck.proof_files.shapes import Malformed, expect, list_of, number_of
from tcheck.reading.written import Assumption, Written, squeezed
from tcheck.records import FAILED, OUT_OF_TIME, Verdict

FORMAT, VERSION = "tcheck-proof", 2


def save(path: Path, verdicts: Sequence[Verdict]) -> None:
    """The verdicts come from one text."""
    table, proofs = TermWriter([verdict._written for verdict in verdicts]), []
    for verdict in verdicts:
        if verdict._argument is None:
            raise InputError(f"there is no proof to save: the status is {verdict.status}")
        proof, witness = verdict._argument
        point = {name: save_number(value) for name, value in witness.items()}
        proofs.append({**table.claim(verdict._written), "witness": point, **steps.encode(proof)})
    data = {"format": FORMAT, "version": VERSION, "terms": table.terms, "names": table.names, "proofs": proofs}
    write_json(path, data, separators=(",", ":"))


def recheck(path: Path, clock: Clock) -> tuple[list[str], list[Verdict]]:
    """The definitions in a proof file, and a verdict on the proof of each of its claims."""
    try:
        data = read_versioned(path, FORMAT, VERSION, clock.tick)
        proofs = list_of(data.get("proofs"))
        expect(proofs and all(isinstance(proof, dict) for proof in proofs), 'it needs objects in "proofs"')
        definitions, claims = _claims(data, clock)
        expect(len(proofs) == len(claims), 'it needs one entry of "proofs" for each claim')
        return definitions, [_replayed(written, proof, clock) for written, proof in zip(claims, proofs)]
    except Malformed as error:
        raise InputError(f"{name_of(path)} is damaged: {error}. Write it again with tcheck prove --proof") from None
    except OutOfTime:
        return [], [Verdict(**vars(OUT_OF_TIME), _written=Written(f"the claims in {name_of(path)}", ()))]


def _claims(data: dict[str, Any], clock: Clock) -> tuple[list[str], list[Written]]:
    if data["version"] == 1:
        from tcheck.proof_files import version1

        claims = version1.claims_of(data, clock.tick)
        return version1.as_typed(data, claims, clock) or _worded(claims)
    table = TermReader(data, clock.tick)
    return _worded([table.claim(proof) for proof in data["proofs"]])


def _worded(claims: list[Written]) -> tuple[list[str], list[Written]]:
    """The words come from the terms, so they say what is checked."""
    wording = Wording([side for written in claims for side in written.claim.sides()], claims[0].named)
    named = {name: term for term, name in wording.names.items()}
    typed = {squeezed(definition): definition for definition in wording.definitions}
    worded = []
    for _, relations, assumed, *_ in claims:
        assumptions = tuple(Assumption(wording.relations(own), own) for _, own in assumed)
        worded.append(Written(wording.relations(relations), relations, assumptions, named, typed))
    return wording.definitions, worded


def _replayed(written: Written, data: dict[str, Any], clock: Clock) -> Verdict:
    argument = None
    try:
        witness = data.get("witness")
        expect(isinstance(witness, dict), 'a proof needs an object "witness"')
        point = {name: number_of(value, MOST_SAVED_DIGITS) for name, value in data["witness"].items()}
        argument = Argument(steps.decode(data, clock.tick), point)
        outcome = gate.rule_on_claim(written.claim, argument, clock.tick)
    except OutOfTime:
        outcome = OUT_OF_TIME
    clock.restart()
    if outcome.status == FAILED:
        outcome = replace(outcome, reason=f"{outcome.reason}\nthe claim itself is not decided by this")
    return Verdict(**vars(outcome), _written=written, _argument=argument if outcome else None)
