import json
import os
import pathlib
import subprocess

import pytest

ROOT = pathlib.Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def cli():
    """Runs the program that $SPRAGUE names, or that `cargo build` made, and reads its JSON."""
    program = os.environ.get("SPRAGUE", ROOT / "target/debug/sprague")

    def run(*words):
        command = [program, *map(str, words), "--json"]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    return run
