"""Heap games: those with a code or a name, and those with a rule in Python."""

from __future__ import annotations

import os
import pathlib
import tempfile
import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import (
    DEFAULT_TIME,
    Path,
    Progress,
    Whole,
    heap_range,
    seconds,
    whole,
    whole_or_none,
)
from ._display import html_table
from ._results import Period, Quotient, Stats, period_from, stats_from
from ._session import Session

Rule: TypeAlias = Callable[[int], Iterable[Iterable[SupportsIndex] | SupportsIndex]]
Array: TypeAlias = NDArray[np.unsignedinteger[Any]]

SHOWN_HEAPS = 20
MAX_TEXT_HEAPS = 10**7


class HeapGame(ABC):
    """What every heap game can do."""

    @abstractmethod
    def values(self, last: Whole, *, first: Whole = 0, progress: Progress = None) -> Array:
        """The nim-values of the heaps from `first` to `last`, both included."""

    @abstractmethod
    def _write_bfile(self, request: dict[str, Any], progress: Progress) -> int: ...

    def write_bfile(
        self,
        path: Path,
        last: Whole,
        *,
        first: Whole = 0,
        offset: int | None = None,
        heaps_with: Whole | None = None,
        records: Literal["heaps", "values"] | None = None,
        comment: str = "",
        progress: Progress = None,
    ) -> int:
        """Writes an OEIS b-file of the heaps from `first` to `last`, and returns its length.

        The terms are the nim-values, or the `heaps_with` one value, or the heaps or the values of
        the `records`. `offset` numbers the first term: by default its heap, or else 1.
        """
        first, last = heap_range(first, last)
        if records not in (None, "heaps", "values"):
            raise ValueError(f"records must be 'heaps' or 'values', and not {records!r}")
        if records is not None and heaps_with is not None:
            raise ValueError("give either heaps_with or records")
        if not (comment + str(self)).isascii():
            raise ValueError("a b-file is plain ASCII, and so must its comment and name be")
        request = {
            "path": os.fspath(path),
            "first": first,
            "last": last,
            "offset": offset,
            "heaps_with": whole_or_none("heaps_with", heaps_with),
            "records": records,
            "comment": comment,
        }
        return self._write_bfile(request, progress)

    def bfile(self, last: Whole, *, first: Whole = 0, **options: Any) -> str:
        """The text that `write_bfile` writes, with the same options, for up to 10^7 heaps."""
        first, last = heap_range(first, last)
        if last - first > MAX_TEXT_HEAPS:
            raise _native.LimitError("bfile() takes up to 10^7 heaps; write_bfile() takes any")
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "b.txt")
            self.write_bfile(path, last, first=first, **options)
            return path.read_text(encoding="ascii")

    def _html(self, title: str, values: Iterable[object]) -> str:
        return html_table(title, [("heap", range(SHOWN_HEAPS + 1)), ("nim-value", values)])


class Game(HeapGame):
    """A heap game from its code or name, such as "0.77", "kayles" or "sub:2,5,7".

    Its values are computed as they are asked for, and kept: in memory, or in the file `table`,
    which later runs and the command line reuse. With `window`, only what is needed to go on is
    kept once the game's rare heaps have settled; a number in place of True sets the depth.
    `threads` and `memory`, in bytes, limit the work and never change a result.

    Games are equal if their rules are. A pickle holds these arguments, and not the values.
    """

    def __init__(
        self,
        code: str,
        *,
        table: Path | None = None,
        window: bool | int = False,
        threads: int | None = None,
        memory: Whole | None = None,
    ) -> None:
        if not isinstance(code, str):
            raise TypeError(f'a game is a string such as "0.77" or "kayles", and not {code!r}')
        self._code, self._name = _native.describe(code)
        self._window = window
        source = {
            "game": self._code,
            "table": None if table is None else os.path.abspath(os.path.expanduser(table)),
            "threads": whole_or_none("threads", threads),
            "memory": whole_or_none("memory", memory),
        }
        depth = None if isinstance(window, bool) else whole("window", window)
        self._session = Session(source, window is not False, depth)
        if table is not None:
            weakref.finalize(self, self._session.close_if_idle)
            # A table of another game is refused here, and not at the first question.
            with self._session.run():
                pass

    @staticmethod
    def from_table(table: Path, **options: Any) -> Game:
        """The game that an existing table holds. The options are those of `Game`."""
        return Game(_native.table_game(os.path.expanduser(table)), table=table, **options)

    @staticmethod
    def from_rule(rule: Rule, *, name: str | None = None) -> RuleGame:
        """The game in which `rule(n)` lists the options of heap n, each as the heaps left."""
        return RuleGame(rule, name=name)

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

    def value(self, heap: Whole, *, progress: Progress = None) -> int:
        """The nim-value of a heap. Once a period is proved, any heap is answered at once."""
        with self._session.run() as run:
            return run.value(whole("heap", heap), progress)

    def values(self, last: Whole, *, first: Whole = 0, progress: Progress = None) -> Array:
        """The nim-values of the heaps from `first` to `last`, both included.

        The array is the caller's own, and has the narrowest unsigned type that holds them.
        """
        with self._session.run() as run:
            return run.values(*heap_range(first, last), progress)

    def extend(self, last: Whole, *, progress: Progress = None) -> None:
        """Computes and keeps the heaps up to `last`, without making an array of them."""
        with self._session.run() as run:
            run.extend(whole("last", last), progress)

    def period(
        self, limit: Whole | None = None, *, time: float | None = None, progress: Progress = None
    ) -> Period:
        """Computes heaps until a period is proved, up to heap `limit` and for `time` seconds.

        With neither, it takes a minute at most. Reaching a limit is no error.
        """
        time = DEFAULT_TIME if limit is None and time is None else seconds(time)
        with self._session.run() as run:
            found = run.period(whole_or_none("limit", limit), time, progress)
        return period_from(self._code, found)

    def stats(self, last: Whole, *, progress: Progress = None) -> Stats:
        """The largest value, zeros, rare heaps and histogram of the heaps from 0 to `last`."""
        with self._session.run() as run:
            return stats_from(self._code, run.stats(whole("last", last), progress))

    def verify(self, *, full: bool = False, progress: Progress = None) -> int:
        """Checks the kept values by plain code that no engine uses: a sample, or all if `full`.

        It returns how many heaps were recomputed, and raises DamagedTableError at a wrong one.
        """
        with self._session.run() as run:
            return run.verify(full, progress)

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
        memory = self._session.source["memory"]
        bounds = (seconds(time), memory, whole_or_none("max_order", max_order))
        found = _native.quotient(self._code, whole_or_none("heap", heap), bounds, progress)
        found["multiplication"] = found["multiplication"].reshape(len(found["elements"]), -1)
        return Quotient(self._code, **found)

    def close(self) -> None:
        """Saves the table and lets others write it, and frees the memory. The game stays usable."""
        self._session.close()

    def _write_bfile(self, request: dict[str, Any], progress: Progress) -> int:
        with self._session.run() as run:
            return run.write_bfile(request, progress)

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


class RuleGame(HeapGame):
    """A heap game whose rule is a function, as made by `Game.from_rule`.

    `rule(n)` gives the options of heap n. An option is the heaps that a move leaves: a tuple, which
    may be empty, or one bare number. They may be larger than n, so long as every play ends. The
    rule may be called more than once for a heap, and an exception in it reaches the caller.

    The game can be pickled if its rule can, as a function at the top of a module can.
    """

    def __init__(self, rule: Rule, *, name: str | None = None) -> None:
        if not callable(rule):
            raise TypeError(f"a rule is a function from a heap to its options, and not {rule!r}")
        if name is None:
            name = getattr(rule, "__name__", "")
            name = name if name.isidentifier() else "own rule"
        self.rule = rule
        self.name = name
        self._solver = _native.Rule()
        self._lock = threading.RLock()

    def value(self, heap: Whole, *, progress: Progress = None) -> int:
        """The nim-value of a heap. The rule is asked about the heaps that play can reach."""
        return self._sum([whole("heap", heap)], progress)

    def values(self, last: Whole, *, first: Whole = 0, progress: Progress = None) -> Array:
        """The nim-values of the heaps from `first` to `last`, in the narrowest unsigned type."""
        with self._lock:
            return self._solver.values((self.rule, progress), *heap_range(first, last))

    def period(self, limit: Whole = 1000, *, progress: Progress = None) -> Period:
        """The period that the heaps up to `limit` show. It is `apparent` at best, never proved."""
        with self._lock:
            found = self._solver.period((self.rule, progress), whole("limit", limit))
        return period_from(self.name, found)

    def _sum(self, heaps: list[int], progress: Progress) -> int:
        with self._lock:
            return self._solver.sum((self.rule, progress), heaps)

    def _moves(
        self, heaps: list[int], rest: int, most: int, progress: Progress
    ) -> list[tuple[int, list[int], str]]:
        with self._lock:
            return self._solver.moves((self.rule, progress), heaps, rest, most)

    def _write_bfile(self, request: dict[str, Any], progress: Progress) -> int:
        with self._lock:
            return self._solver.write_bfile((self.rule, progress), self.name, request)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(RuleGame, name=self.name), (self.rule,)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<RuleGame {self.name}>"

    def _repr_html_(self) -> str:
        return self._html(self.name, self.values(SHOWN_HEAPS))
