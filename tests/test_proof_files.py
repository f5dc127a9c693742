"""Saved proofs, and SMT-LIB for other solvers."""

import json
import random

import pytest
from helpers import ROOT, cases, claim_of, modules_after

from benchmarks import families, peers
from tcheck.syntax.smtlib import script

TRUE = {
    case["id"]: "".join(f"assume {a}\n" for a in case["assume"]) + case["claim"]
    for case in cases("everyday")
    if case["expect"] == "verified"
}
TRUE |= families.claims(["max5", "steps:2", "symmetric:5", "hlawka:2", "median:5", "lipschitz:3", "max-plus:2"])


@pytest.mark.parametrize("name", TRUE)
def test_a_saved_proof_is_replayed(cli, name):
    proved = cli("prove", TRUE[name], "--proof", "p.json", "--verbose")
    replayed = cli("recheck", "p.json")
    assert proved.status == replayed.status == 0
    assert proved.out.splitlines()[0] in replayed.out


def test_a_file_of_version_1_with_every_step_still_opens(cli):
    path = ROOT / "tests" / "data" / "proof-v1.json"
    used = {step[0] for proof in json.loads(path.read_text())["proofs"] for step in proof["steps"]}
    assert len(used) == 10 and cli("recheck", path).status == 0


def test_recheck_shows_definitions_and_assumptions_and_needs_no_search(cli):
    cli("prove", "f := max(x, y)\nf == x", "--assume", "x >= y", "--proof", "p.json")
    shown, modules = modules_after("recheck", "p.json")
    assert shown == ["f := max(x, y)", "verified  f == x", "  assuming x >= y", "  variables: x, y"]
    assert "tcheck.core.checker" in modules and "tcheck.search" not in modules


@pytest.fixture
def saved(cli, tmp_path):
    cli("prove", families.nine_terms(), "--proof", "p.json")

    def recheck(change):
        data = json.loads((tmp_path / "p.json").read_text())
        change(data)
        (tmp_path / "q.json").write_text(json.dumps(data))
        return cli("recheck", "q.json")

    return recheck


def test_a_proof_that_is_cut_short_is_rejected(cli, saved, tmp_path):
    assert saved(lambda data: data["proofs"][0]["steps"].pop()).status == 2
    assert saved(lambda data: data["proofs"].pop()).status == 2
    assert saved(lambda data: data["proofs"][0]["roots"].pop()).status == 1
    assert saved(lambda data: data["proofs"][0].update(roots=[0])).status == 1
    (tmp_path / "q.json").write_text((tmp_path / "p.json").read_text()[:-40])
    assert "complete JSON" in cli("recheck", "q.json").err


@pytest.mark.parametrize(
    "text", [families.nine_terms("R23"), families.nine_terms() + " + 1", "max(x, y) >= x", families.steps(2)]
)
def test_a_proof_of_another_claim_is_rejected(saved, text):
    ran = saved(lambda data: data.update(text=text))
    assert ran.status == 1 and "the proof is rejected" in ran.out


def test_a_proof_cannot_shed_or_contradict_its_assumptions(cli, tmp_path):
    cli("prove", "max(x, y) == x", "--assume", "x >= y", "--proof", "p.json")
    for assume in ([], ["x >= y", "x < y"]):
        (tmp_path / "q.json").write_text(json.dumps(json.loads((tmp_path / "p.json").read_text()) | {"assume": assume}))
        assert cli("recheck", "q.json").status == 1


@pytest.mark.parametrize("seed", range(60))
def test_an_altered_proof_never_crashes_and_never_proves_a_false_claim(saved, seed):
    def alter(data, text):
        choose, part = random.Random(seed), data["proofs"][0][random.Random(seed).choice(["atoms", "forms", "steps"])]
        while (
            isinstance(inner := part[position := choose.randrange(len(part))], list) and inner and choose.random() < 0.9
        ):
            part = inner
        part[position] = choose.choice([0, 1, 7, -1, 10**9, "0", "-1", "2", "x1", [], None, True, 0.5, {}, "cancel"])
        data["text"] = text

    assert saved(lambda data: alter(data, families.nine_terms())).status in (0, 1, 2)
    assert saved(lambda data: alter(data, families.nine_terms("R23"))).status in (1, 2)


def test_an_altered_multiplier_is_rejected(saved):
    def double(data):
        prune = next(step for step in data["proofs"][0]["steps"] if step[0] == "prune")
        prune[1][0][2][0][1] += "0"

    assert saved(double).status == 1


def test_other_formats_and_newer_versions_are_refused_by_name(saved):
    assert "tcheck-proof version 2" in saved(lambda data: data.update(version=2)).err
    assert "not a tcheck-proof file" in saved(lambda data: data.update(format="tcheck-network")).err


def test_no_proof_is_written_for_a_false_claim(cli, tmp_path):
    ran = cli("prove", "x >= 0", "--proof", "p.json")
    assert ran.status == 1 and "not written" in ran.err and not list(tmp_path.iterdir())


@pytest.mark.parametrize("solver", [peers.z3_solver, peers.cvc5_solver])
@pytest.mark.parametrize(
    "case", [c for c in cases("everyday") + cases("spellings") if c["expect"] != "refused"], ids=lambda case: case["id"]
)
def test_other_solvers_agree_on_the_smtlib(cli, tmp_path, solver, case):
    text = "".join(f"assume {a}\n" for a in case["assume"]) + case["claim"]
    cli("prove", text, "--smtlib", "p.smt2")
    for problem in ((tmp_path / "p.smt2").read_text(), script(claim_of(text), fresh=True)):
        assert peers.ANSWERS[solver(problem, 60)()] == case["expect"]


@pytest.mark.parametrize("solver", [peers.z3_solver, peers.cvc5_solver])
def test_names_stay_names_in_smtlib(solver):
    assert solver(script(claim_of("max(ite, true, t3, α, x', let, Real) == t3")), 60)() == "sat"
