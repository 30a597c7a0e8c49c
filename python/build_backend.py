"""Maturin's build backend, with the `sprague` program added to the wheel.

Maturin puts either a module or a program in a wheel. So it runs twice, with the same arguments:
the first wheel gives the program, and the second takes that as data. The library is compiled once.

The command is thus the executable that `cargo install` makes, with no interpreter around it to
change its signals, its memory or the time that it takes to start.

If $SPRAGUE_PROGRAM names a program that is built already, the wheel gets that one.
"""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import maturin
from maturin import (  # noqa: F401
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


# Maturin adds a folder of this name to the wheel, if there is one.
DATA = Path("sprague._native.data")


@contextmanager
def _copied(file: str | Path, folder: Path, name: str) -> Iterator[None]:
    """Puts a copy of `file` at `name` in `folder`, and removes that folder afterwards."""
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(file, folder / name)
        yield
    finally:
        shutil.rmtree(folder)


def _build_program(arguments: list[str], folder: str) -> Path:
    crate = Path(maturin.get_config().get("manifest-path", "Cargo.toml")).resolve().parent
    # This crate has a program only meanwhile: `cargo install --git` refuses a repository with two.
    with _copied(crate.parent / "src/main.rs", crate / "src/bin", "sprague.rs"):
        built = maturin.build_wheel(folder, {"maturin.build-args": ["-b", "bin", *arguments]})
    with zipfile.ZipFile(Path(folder, built)) as wheel:
        [name] = (name for name in wheel.namelist() if ".data/scripts/" in name)
        program = Path(wheel.extract(name, folder))
    program.chmod(0o755)
    return program


def _build_with_program(
    build: Callable[..., str],
    wheel_directory: str,
    config_settings: Mapping[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    arguments = maturin.get_maturin_pep517_args(config_settings)
    # A build that was killed may have left it.
    shutil.rmtree(DATA, ignore_errors=True)
    with tempfile.TemporaryDirectory() as folder:
        program: str | Path | None = os.environ.get("SPRAGUE_PROGRAM")
        if not program:
            arguments = ["--features", "program", *arguments]
            program = _build_program(arguments, folder)
        with _copied(program, DATA, f"scripts/{Path(program).name}"):
            return build(wheel_directory, {"maturin.build-args": arguments}, metadata_directory)


build_wheel = partial(_build_with_program, maturin.build_wheel)
build_editable = partial(_build_with_program, maturin.build_editable)
