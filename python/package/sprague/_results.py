"""What is found out about a heap game."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Period:
    """What is known of a period: G(n + period) = G(n) + saltus from heap `preperiod` on.

    Only a `proved` period is known to last. An `apparent` one is a guess, which the last quarter
    of the values follow. With status `none` the four figures are None.

    `lower_bound` is a proved bound on preperiod + period, for a built-in game with no proved
    period. `proof` is a sentence, and `certificate` its theorem with every figure it rests on.
    """

    game: str
    status: Literal["proved", "apparent", "none"]
    period: int | None
    preperiod: int | None
    saltus: int | None
    last_exception: int | None
    heaps_computed: int
    lower_bound: int | None
    proof: str | None = field(repr=False)
    certificate: dict[str, int | str] | None = field(repr=False, hash=False)
    _summary: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return f"{self.game}: {self._summary}"


def period_from(game: str, found: dict[str, Any]) -> Period:
    sentence = certificate = None
    if proof := found.pop("proof"):
        sentence, theorem, figures = proof
        claim = {key: found[key] for key in ("period", "preperiod", "saltus")}
        certificate = {"theorem": theorem, "game": game, **claim, **dict(figures)}
    summary = found.pop("summary")
    return Period(game, proof=sentence, certificate=certificate, _summary=summary, **found)


@dataclass(frozen=True)
class HeapSet:
    """Some heaps: how many there are, the last, and the first ones (all, or at least 256)."""

    count: int
    last: int | None
    first: list[int] = field(repr=False)


@dataclass(frozen=True)
class Stats:
    """Figures about the heaps from 0 to `last_heap`.

    `max_heap` is the first heap that has `max_value`. `histogram[v]` counts the heaps of value v.
    `records` has each (heap, value) whose value exceeds all before it. Only an octal game that
    splits heaps has a `mask`, and `rare_heaps` under it.
    """

    game: str
    last_heap: int
    last_value: int
    max_value: int
    max_heap: int
    zeros: HeapSet
    mask: int | None
    mask_uses_parity: bool | None
    rare_heaps: HeapSet | None
    histogram: list[int] = field(repr=False)
    records: list[tuple[int, int]] = field(repr=False)


def stats_from(game: str, found: dict[str, Any]) -> Stats:
    for key in ("zeros", "rare_heaps"):
        found[key] = found[key] and HeapSet(*found[key])
    return Stats(game, **found)


@dataclass(frozen=True, eq=False, repr=False)
class Quotient:
    """A misère quotient, verified for all sums of the heaps that it covers.

    Elements are words such as `1` or `ab^2`. `pretending_function[n]` is the image of heap n, and
    `multiplication[i, j]` the place in `elements` of the product of elements i and j. If a limit
    ended the search, `stopped` says which, and this is the last partial quotient.
    """

    game: str
    elements: list[str]
    generators: list[str]
    relations: list[tuple[str, str]]
    p_portion: list[str]
    pretending_function: list[str]
    multiplication: NDArray[np.uint16]
    period: int | None
    preperiod: int | None
    proof: str | None
    stopped: str | None

    @property
    def order(self) -> int:
        """The number of elements."""
        return len(self.elements)

    @property
    def heap(self) -> int:
        """The last heap of `pretending_function`. A proved period gives the later ones."""
        return len(self.pretending_function) - 1

    @property
    def status(self) -> Literal["whole", "partial", "stopped"]:
        """Whether it covers every heap, the heaps that were asked for, or fewer."""
        if self.period is not None:
            return "whole"
        return "stopped" if self.stopped else "partial"

    def __str__(self) -> str:
        scope = "the whole game" if self.status == "whole" else f"heaps up to {self.heap}"
        stopped = f" ({self.stopped})" if self.stopped else ""
        return f"{self.game}: misère quotient of order {self.order}, for {scope}{stopped}"

    def __repr__(self) -> str:
        return f"<Quotient {self}>"
