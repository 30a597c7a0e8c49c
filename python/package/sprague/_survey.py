"""Many games at once."""

import csv
import json
import os
import pathlib
import tempfile
from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any

from . import _native
from ._arguments import Path, Progress, Whole, seconds, whole_or_none
from ._game import Game

DEFAULT_LIMIT = 2**16


def survey(
    games: str | Game | Iterable[str | Game],
    limit: Whole | None = None,
    *,
    time: float | None = None,
    total_time: float | None = None,
    window: bool = False,
    out: Path | None = None,
    threads: int | None = None,
    memory: Whole | None = None,
    progress: Progress = None,
) -> list[dict[str, Any]]:
    """Looks for the periods of many games in parallel. In a pattern, `?` is any octal digit.

    Each game is computed to heap `limit`, and for `time` seconds. `total_time` is one budget for
    all, spent where a proof is likeliest. With none of these, the limit is heap 2^16. `window`
    keeps only a small window of each game that allows one.

    The folder `out` keeps the work, from which the same call goes on, and survey.csv, .json and
    .md.

    It returns a dict for each game with the columns of survey.csv, which `pandas.DataFrame` takes.
    A game that cannot be read or computed has the status "error", and a `note` that says why.
    """
    patterns = [_pattern(game) for game in ([games] if isinstance(games, str | Game) else games)]
    if limit is None and time is None and total_time is None:
        limit = DEFAULT_LIMIT
    request = {
        "patterns": patterns,
        "limit": whole_or_none("limit", limit),
        "time": seconds(time),
        "total_time": seconds(total_time, "total_time"),
        "window": bool(window),
        "threads": whole_or_none("threads", threads),
        "memory": whole_or_none("memory", memory),
    }
    kept = None if out is None else nullcontext(os.path.expanduser(out))
    with kept or tempfile.TemporaryDirectory() as folder:
        _native.survey({**request, "out": folder}, progress)
        return _rows(pathlib.Path(folder))


def _pattern(game: str | Game) -> str:
    if not isinstance(game, str | Game):
        raise TypeError(f'a survey takes games and patterns such as "0.1?", and not {game!r}')
    return game if isinstance(game, str) else game.code


def _rows(folder: pathlib.Path) -> list[dict[str, Any]]:
    """The columns come from the CSV file, and their values from the JSON file, which has types."""
    typed = json.loads((folder / "survey.json").read_bytes())["rows"]
    with open(folder / "survey.csv", encoding="utf-8", newline="") as file:
        return [
            {column: row.get(column, text or None) for column, text in cells.items()}
            for row, cells in zip(typed, csv.DictReader(file), strict=True)
        ]
