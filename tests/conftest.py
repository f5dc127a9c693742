import json
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from tcheck.cli.main import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, in an empty folder, at 80 columns."""
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.chdir(tmp_path)

    def run(*args):
        status = main(list(map(str, args)))
        return Ran(status, *capsys.readouterr())

    return run
