"""Who wins a sum of heaps, and how."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from operator import xor
from typing import Literal, TypeAlias

from . import _native
from ._arguments import DEFAULT_TIME, LARGEST, Progress, Whole, seconds, whole
from ._game import Game, RuleGame

Heaps: TypeAlias = list[tuple[Game | RuleGame, int]]
Found: TypeAlias = list[tuple[int, list[int], str]]
"""For each move: its heap's place in the sum, the heaps left, and the move in words."""


@dataclass(frozen=True)
class Move:
    """A move in the heap at place `index` of a sum. `to` lists the heaps left, ascending."""

    index: int
    game: Game | RuleGame
    heap: int
    to: list[int] = field(hash=False)
    words: str = field(repr=False)

    def __str__(self) -> str:
        return f"in {self.game.name or self.game}, {self.words}"


@dataclass(frozen=True)
class Analysis:
    """Who wins: the Next player, who is to move, or the Previous one.

    `value` is the nim-sum, and None in misère play. `moves` are the winning moves, in which equal
    heaps of one game count once, and `moves_cut` says that there are more.
    """

    outcome: Literal["N", "P"]
    value: int | None
    moves: list[Move]
    moves_cut: bool

    def __str__(self) -> str:
        verb = "wins" if self.outcome == "N" else "loses"
        lines = [f"{self.outcome}-position: the player to move {verb}.", *map(str, self.moves)]
        return "\n  ".join(lines + ["and more"] * self.moves_cut)


def play(
    heaps: Iterable[tuple[Game | RuleGame | str, Whole]],
    misere: bool = False,
    *,
    max_moves: int = 1000,
    time: float | None = DEFAULT_TIME,
    progress: Progress = None,
) -> Analysis:
    """The outcome and the winning moves of a sum, given as pairs of a game and a heap.

    Whoever moves last wins, or with `misere` loses. Normal play takes games with rules of your own
    too. Work on a built-in game is given up after `time` seconds, with an exception.
    """
    position = [_heap(pair) for pair in heaps]
    most, time = whole("max_moves", max_moves), seconds(time)
    # One move more than is wanted shows whether the list is cut.
    asked = min(most + 1, LARGEST)
    if misere:
        value = None
        wins, found = _misere(position, asked, time, progress)
    else:
        value, found = _normal(position, asked, time, progress)
        wins = value != 0
    found.sort(key=lambda move: move[0])
    moves = [Move(index, *position[index], to, words) for index, to, words in found[:most]]
    return Analysis("N" if wins else "P", value, moves, len(found) > most)


def _heap(pair: tuple[Game | RuleGame | str, Whole]) -> tuple[Game | RuleGame, int]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise TypeError(f"a sum is a list of pairs (game, heap), and {pair!r} is no such pair")
    game, heap = pair
    return game if isinstance(game, Game | RuleGame) else Game(game), whole("heap", heap)


def _misere(heaps: Heaps, most: int, time: float | None, progress: Progress) -> tuple[bool, Found]:
    games = [(game, heap) for game, heap in heaps if isinstance(game, Game)]
    if len(games) < len(heaps):
        raise ValueError("misère play takes only games with a code or a name")
    budgets = [game._session.source["memory"] for game, _ in games]
    memory = min((budget for budget in budgets if budget is not None), default=None)
    codes = [(game.code, heap) for game, heap in games]
    outcome, moves = _native.misere_play(codes, most, time, memory, progress)
    return outcome == "N", moves


def _normal(heaps: Heaps, most: int, time: float | None, progress: Progress) -> tuple[int, Found]:
    """The built-in games are solved together, and each rule by itself, beside the rest's value."""
    places, sources = [], []
    rules: dict[RuleGame, dict[int, int]] = {}
    for index, (game, heap) in enumerate(heaps):
        if isinstance(game, RuleGame):
            rules.setdefault(game, {})[index] = heap
            continue
        if game.table is not None:
            # The sum opens the table for itself, and may have to add to it.
            game.close()
        places.append(index)
        sources.append((game._session.source, heap))

    values = {game: game._sum(list(own.values()), progress) for game, own in rules.items()}
    rest = reduce(xor, values.values(), 0)
    value, found = _native.play(sources, rest, most, time, progress)
    total = value ^ rest
    moves = [(places[at], to, words) for at, to, words in found]
    for game, own in rules.items():
        found = game._moves(list(own.values()), total ^ values[game], most, progress)
        places = list(own)
        moves += [(places[at], to, words) for at, to, words in found]
    return total, moves
