"""Hackenbush pictures."""

import warnings
from collections.abc import Iterable
from functools import partial
from typing import Any, Literal, NamedTuple

from . import _native
from ._arguments import Progress, Whole, seconds, whole_or_none
from ._value import Value


class Edge(NamedTuple):
    """An edge of a picture. Its colour is blue, red or green."""

    start: str
    end: str
    colour: str


class Hackenbush:
    """A Hackenbush picture, which shows itself in a notebook.

    `edges` are triples (from, to, colour), or text with one such edge a line. The vertex `ground`
    is the ground. Left cuts blue edges, Right cuts red ones, and both cut green ones. Edges that
    do not reach the ground are no part of the game, and get a warning.
    """

    def __init__(
        self, edges: str | Iterable[tuple[object, object, str]], *, ground: object = "ground"
    ) -> None:
        self._ground = str(ground)
        if isinstance(edges, str):
            self._source: str | list[tuple[str, str, str]] = edges
            self._picture = _native.Picture.read(edges, self._ground)
        else:
            self._source = [(str(start), str(end), colour) for start, end, colour in edges]
            named = [(self._vertex(a), self._vertex(b), colour) for a, b, colour in self._source]
            self._picture = _native.Picture(named)
        notes = self._picture.notes()
        if floating := len(self._picture.floating()):
            notes.append(f"edges that do not reach the ground, {self._ground!r}: {floating}")
        for note in notes:
            warnings.warn(note, stacklevel=2)

    def _vertex(self, name: str) -> str:
        """The library's name for a vertex. It always calls the ground `ground`."""
        if name.lower() == "ground" != self._ground.lower():
            raise ValueError(f"the ground is {self._ground!r}, so no vertex may be called {name!r}")
        return "ground" if name == self._ground else name

    @property
    def edges(self) -> list[Edge]:
        """The edges, in the order in which they were given."""
        return [Edge(*edge) for edge in self._picture.edges()]

    def value(
        self, *, time: float | None = None, memory: Whole | None = None, progress: Progress = None
    ) -> Value:
        """The value. The work is given up after `time` seconds, or before `memory` bytes."""
        limits = (seconds(time), whole_or_none("memory", memory), progress)
        return Value(self._picture.value(limits))

    def winning_cuts(
        self,
        player: Literal["left", "right"],
        *,
        time: float | None = None,
        memory: Whole | None = None,
        progress: Progress = None,
    ) -> list[Edge]:
        """The edges with which `player`, moving first, wins. The limits are as for `value`."""
        if player not in ("left", "right"):
            raise ValueError(f"the player is 'left' or 'right', and not {player!r}")
        limits = (seconds(time), whole_or_none("memory", memory), progress)
        edges = self.edges
        return [edges[number] for number in self._picture.winning_cuts(player == "left", limits)]

    def svg(self, marked: Iterable[Edge] = ()) -> str:
        """The picture as an SVG document, with the `marked` edges highlighted."""
        marked = set(marked)
        return self._picture.svg([at for at, edge in enumerate(self.edges) if edge in marked])

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Hackenbush, ground=self._ground), (self._source,)

    def __repr__(self) -> str:
        return f"<Hackenbush of {len(self.edges)} edges>"

    def _repr_svg_(self) -> str:
        return self.svg()
