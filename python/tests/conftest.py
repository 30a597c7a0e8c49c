import json
import pathlib
import subprocess
import sysconfig

import pytest

ROOT = pathlib.Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def program():
    """The command that the wheel has installed."""
    return str(pathlib.Path(sysconfig.get_path("scripts"), "sprague"))


@pytest.fixture
def cli(program):
    """Runs the command, and reads its JSON."""

    def run(*words):
        command = [program, *map(str, words), "--json"]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    return run
