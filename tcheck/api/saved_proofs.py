"""Saving proofs, and replaying them without the search."""

import json
from collections.abc import Sequence
from typing import Any

from tcheck.api.inputs import verdict_on
from tcheck.api.limits import clock_for
from tcheck.clock import OutOfTime
from tcheck.core.checker import Problem
from tcheck.core.terms import Rejected, require
from tcheck.results import FAILED, OUT_OF_TIME, UNDECIDED, VERIFIED, Point, Verdict
from tcheck.syntax import proof_file
from tcheck.syntax.errors import InputError
from tcheck.syntax.files import Path, name_of, read_versioned, write_whole
from tcheck.syntax.numbers import read_number
from tcheck.syntax.reader import Reader, Written


def save_proofs(path: Path, text: str, assume: Sequence[str], verdicts: Sequence[Verdict]) -> None:
    """Save the proofs of all the claims of a text, which must be verified."""
    proofs = [
        {"witness": Point.of(witness).as_json(), **proof_file.encode(problem.atoms, steps)}
        for problem, steps, witness in [verdict._outcome for verdict in verdicts]
    ]
    data = {"format": proof_file.FORMAT, "version": proof_file.VERSION, "text": text, "assume": list(assume)}
    write_whole(path, json.dumps(data | {"proofs": proofs}, separators=(",", ":")) + "\n")


def recheck(path: Path, timeout: float | None) -> tuple[list[str], list[Verdict]]:
    """The definitions in a proof file, and a verdict on the proof of each of its claims."""
    data = read_versioned(path, proof_file.FORMAT, proof_file.VERSION)
    text, assume, proofs = data.get("text"), data.get("assume"), data.get("proofs")
    reader = Reader()
    try:
        if not (isinstance(assume, list) and all(isinstance(part, str) for part in (text, *assume))):
            raise proof_file.Malformed('it needs a "text" and a list "assume"')
        claims = reader.claims(str(text), f"the text in {name_of(path)}", assume)
        if not isinstance(proofs, list) or len(proofs) != len(claims):
            raise proof_file.Malformed('it needs one entry of "proofs" for each claim')
        return reader.definitions, [_replay(claim, proof, timeout) for claim, proof in zip(claims, proofs)]
    except proof_file.Malformed as error:
        raise InputError(f"{name_of(path)} is damaged: {error}. Write it again with tcheck prove --proof") from None


def _replay(written: Written, data: Any, timeout: float | None) -> Verdict:
    try:
        problem = Problem(written.claim, clock_for(timeout).tick)
        problem.check(proof_file.decode(problem.atoms, data))
        witness = data.get("witness")
        require(
            isinstance(witness, dict) and witness.keys() == problem.atoms.variables.keys(),
            "no witness fits the variables",
        )
        point = {name: read_number(value) for name, value in witness.items()}
        require(all(a.holds_at(point) for a in written.claim.assumptions), "the witness breaks an assumption")
    except Rejected as error:
        return verdict_on(
            written, FAILED, reason=f"the proof is rejected: {error}\nthe claim itself is not decided by this"
        )
    except OutOfTime:
        return verdict_on(written, UNDECIDED, reason=OUT_OF_TIME)
    return verdict_on(written, VERIFIED)
