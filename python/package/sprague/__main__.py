"""`python -m sprague` runs the program that was installed with this package."""

import os
import signal
import subprocess
import sys
from importlib import metadata
from pathlib import Path

NAME = "sprague.exe" if sys.platform == "win32" else "sprague"


def find_program() -> Path:
    """The installer's record says where it is, except after `pip install --target`."""
    records = (
        file for found in metadata.distributions(name="sprague") for file in found.files or []
    )
    recorded = (Path(file.locate()) for file in records if file.name == NAME)
    for program in (Path(__file__).parents[1] / "bin" / NAME, *recorded):
        if program.is_file():
            return program
    sys.exit("error: this package was built without the sprague program; install it with pip")


if __name__ == "__main__":
    command = [str(find_program()), *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches both, and is the program's to answer.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
