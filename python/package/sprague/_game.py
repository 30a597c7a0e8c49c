"""Heap games with a code or a name."""

from __future__ import annotations

import pathlib
import weakref
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from . import _native
from ._answer import Answer, converted
from ._arguments import (
    DEFAULT_TIME,
    Limits,
    Path,
    Progress,
    Whole,
    full_path,
    limits,
    whole,
    whole_or_none,
)
from ._heap_game import SHOWN_HEAPS, Array, Fields, HeapGame
from ._results import Period, Quotient
from ._rule_game import Rule, RuleGame
from ._session import Session


def pack(
    table: Path, output: Path, *, time: float | None = None, progress: Progress = None
) -> None:
    """Writes `table` to `output` as a small table, which can still be checked and taken further.

    An existing `output` must be a small or packed table, of the same game or a cousin, that has
    come no further.
    """
    _native.pack(full_path(table), full_path(output), limits(time, progress))


def _code_of(game: str | Iterable[Whole]) -> str:
    if isinstance(game, str):
        return game
    if isinstance(game, range) and game.step == 1 and game:
        return f"sub:{whole('a move', game[0])}..{whole('a move', game[-1])}"
    if isinstance(game, bytes | HeapGame) or not isinstance(game, Iterable):
        raise TypeError(f'a game is a string such as "0.77", or a set of moves, and not {game!r}')
    return _native.subtraction_game(whole("a move", move) for move in game)


class Game(HeapGame):
    """A heap game from its code or name, such as "0.77", "kayles" or "sub:2,5,7".

    Any other iterable is a subtraction set: `Game([1, 8, 27])`.

    Its values are computed as they are asked for, and kept: in memory, or in the file `table`,
    which later runs and the command line reuse. With `window`, only what is needed to go on is
    kept once the game's rare heaps have settled; a number in place of True sets the depth.
    `threads` and `memory`, in bytes, limit the work and never change a result.

    Games are equal if their rules are. A pickle holds these arguments, and not the values.
    """

    def __init__(
        self,
        code: str | Iterable[Whole],
        *,
        table: Path | None = None,
        window: bool | int | None = False,
        threads: int | None = None,
        memory: Whole | None = None,
    ) -> None:
        self._code, self._name = _native.describe(_code_of(code))
        self._window = window
        source = {
            "game": self._code,
            "table": None if table is None else full_path(table),
            "threads": whole_or_none("threads", threads),
            "memory": whole_or_none("memory", memory),
        }
        is_depth = window and not isinstance(window, bool | np.bool_)
        self._session = Session(
            source, bool(window), whole("window", window or 0) if is_depth else None
        )
        if table is not None:
            weakref.finalize(self, self._session.close_if_idle)
            # A table of another game is refused here, and not at the first question.
            with self._session.run():
                pass

    @staticmethod
    def from_table(table: Path, **options: Any) -> Game:
        """The game that an existing table holds. The options are those of `Game`."""
        return Game(_native.table_game(full_path(table)), table=table, **options)

    @staticmethod
    def from_rule(rule: Rule, *, name: str | None = None, memory: Whole | None = None) -> RuleGame:
        """The game in which `rule(n)` lists the options of heap n, each as the heaps left."""
        return RuleGame(rule, name=name, memory=memory)

    @property
    def code(self) -> str:
        """The plain code, such as "0.77"."""
        return self._code

    @property
    def name(self) -> str | None:
        """The usual name, such as "Kayles", if there is one."""
        return self._name

    @property
    def table(self) -> pathlib.Path | None:
        """The file that keeps the values, if there is one."""
        table = self._session.source["table"]
        return None if table is None else pathlib.Path(table)

    @property
    def heaps_computed(self) -> int:
        """How many heaps, from 0, have been computed so far."""
        with self._session.run() as run:
            return run.heaps_computed()

    @property
    def window_depth(self) -> int | None:
        """The depth of the window, once one has begun."""
        with self._session.run() as run:
            return run.window_depth()

    def value(self, heap: Whole, *, time: float | None = None, progress: Progress = None) -> int:
        """The nim-value of a heap. Once a period is proved, any heap is answered at once."""
        with self._session.run() as run:
            return run.value(whole("heap", heap), limits(time, progress))

    def extend(self, last: Whole, *, time: float | None = None, progress: Progress = None) -> None:
        """Computes and keeps the heaps up to `last`, without making an array of them."""
        with self._session.run() as run:
            run.extend(whole("last", last), limits(time, progress))

    def period(
        self,
        limit: Whole | None = None,
        *,
        outcomes: bool = False,
        time: float | None = None,
        progress: Progress = None,
    ) -> Period:
        """Computes heaps until a period is proved, up to heap `limit` and for `time` seconds.

        With neither, it takes a minute at most. Reaching a limit is no error. With `outcomes`, the
        period is that of the wins and losses alone.
        """
        time = DEFAULT_TIME if limit is None and time is None else time
        with self._session.run() as run:
            found = run.period(whole_or_none("limit", limit), outcomes, limits(time, progress))
        return Period(**found)

    def info(self, *, time: float | None = None, progress: Progress = None) -> Answer:
        """What the heaps so far say, and the state of the table: the keys of `sprague info`."""
        with self._session.run() as run:
            return converted(run.info(limits(time, progress)))

    def compare(
        self,
        other: Game | str,
        last: Whole,
        *,
        time: float | None = None,
        progress: Progress = None,
    ) -> Answer:
        """The first difference up to heap `last`, and any shift: the keys of `sprague compare`."""
        other = other if isinstance(other, Game) else Game(other)
        with self._session.run() as run:
            source = other._session.lend()
            return converted(run.compare(source, whole("last", last), limits(time, progress)))

    def spectrum(
        self, last: Whole, *, time: float | None = None, progress: Progress = None
    ) -> Answer:
        """The frequency at which the heaps of each value gather: the keys of `sprague spectrum`."""
        with self._session.run() as run:
            return converted(run.spectrum(whole("last", last), limits(time, progress)))

    def verify(
        self, *, full: bool = False, time: float | None = None, progress: Progress = None
    ) -> int:
        """Checks all that is kept by code that no engine uses, and returns the heaps recomputed.

        It raises DamagedTableError if anything is wrong, and TimeoutError if it cannot finish in
        `time` seconds: by default a minute, and with `full` for ever.
        """
        time = DEFAULT_TIME if time is None and not full else time
        with self._session.run() as run:
            return run.verify(limits(time, progress))

    def genus(
        self, last: Whole, *, time: float | None = DEFAULT_TIME, progress: Progress = None
    ) -> Answer:
        """The misère nim-values and genus symbols up to heap `last`: the keys of `sprague genus`.

        If a limit ends the work, `stopped` says which, and the answer has the heaps so far.
        """
        bounds = limits(time, progress, self._session.source["memory"])
        return converted(_native.genus(self._code, whole("last", last), bounds))

    def quotient(
        self,
        heap: Whole | None = None,
        *,
        time: float | None = DEFAULT_TIME,
        max_order: Whole | None = None,
        progress: Progress = None,
    ) -> Quotient:
        """The misère quotient of the whole game, or of all sums of heaps up to `heap`.

        A quotient may be infinite. After `time` seconds, or past `max_order` elements (10,000 by
        default), the result is the last verified partial quotient, and its `stopped` says why.
        """
        found, products = _native.quotient(
            self._code,
            whole_or_none("heap", heap),
            whole_or_none("max_order", max_order),
            limits(time, progress, self._session.source["memory"]),
        )
        return Quotient(**found, multiplication=products.reshape(found["order"], -1))

    def close(self) -> None:
        """Saves the table and lets others write it, and frees the memory. The game stays usable."""
        self._session.close()

    def _values(self, first: int, last: int, limits: Limits) -> Array:
        with self._session.run() as run:
            return run.values(first, last, limits)

    def _stats(self, last: int, limits: Limits) -> Fields:
        with self._session.run() as run:
            return run.stats(last, limits)

    def _write_bfile(self, request: Fields, limits: Limits) -> int:
        with self._session.run() as run:
            return run.write_bfile(request, limits)

    def _check_bfile(self, request: Fields, limits: Limits) -> Fields:
        with self._session.run() as run:
            return run.check_bfile(request, limits)

    def _options(self) -> dict[str, Any]:
        """The arguments that are not at their defaults."""
        options = {**self._session.source, "game": None, "window": self._window or None}
        return {key: value for key, value in options.items() if value is not None}

    def __enter__(self) -> Game:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Game, **self._options()), (self._code,)

    def __eq__(self, other: object) -> bool:
        return self._code == other._code if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._code)

    def __str__(self) -> str:
        return f"{self._code} ({self._name})" if self._name else self._code

    def __repr__(self) -> str:
        options = "".join(f", {key}={value!r}" for key, value in self._options().items())
        return f"Game({self._code!r}{options})"

    def _repr_html_(self) -> str:
        # A fresh game, so that showing this one writes nothing to its table.
        return self._html(str(self), Game(self._code).values(SHOWN_HEAPS))
