"""Looking a game up by its code or by its values."""

import os
from collections.abc import Iterable
from typing import Literal

from . import _native
from ._answer import Answer, converted
from ._arguments import DEFAULT_TIME, Progress, Whole, full_path, limits, whole
from ._game import Game


class About(Answer):
    """What the atlas records of a game. Nothing in it was computed or proved by the call.

    The figures are those of the game itself, which has `shift` zeros and then the values of its
    `standard_form`. The status is "unknown" for a game that the atlas lacks. `source` is whom to
    credit, and `published` has the figures that others have given. `to_check` lists the commands
    that compute the result again.
    """

    game: str
    name: str | None
    standard_form: str
    shift: int
    status: Literal["proved", "apparent", "none", "unknown"]
    recorded: bool
    period: int | None
    preperiod: int | None
    saltus: int | None
    lower_bound: int | None
    heaps_computed: int | None
    max_value: int | None
    max_heap: int | None
    rare_heaps: int | None
    last_rare_heap: int | None
    score: int | None
    source: str | None
    note: str | None
    checked: str | None
    checked_heaps: int
    published: Answer | None
    oeis: list[str]
    cousins: list[str]
    to_check: list[str]

    def __str__(self) -> str:
        if not self.recorded:
            return f"{self.game}: not in the atlas"
        if self.status != "proved":
            bound = f", with preperiod + period >= {self.lower_bound}" if self.lower_bound else ""
            return f"{self.game}: recorded as open{bound}"
        saltus = f" and saltus {self.saltus}" if self.saltus else ""
        period = f"period {self.period}{saltus} from heap {self.preperiod}"
        return f"{self.game}: recorded as solved, with {period}"


class Match(Answer):
    """A game whose values from heap `first_heap` on are the terms."""

    game: str
    first_heap: int
    standard_form: str
    shift: int


class Identified(Answer):
    """The `matches` of so many `terms`, the simplest first.

    If there is none, `closest` has the `game` that follows the terms the furthest, its
    `first_heap`, the number of `terms_matched`, and its `value` in place of the next `term`.
    """

    terms: int
    matches: list[Match]
    closest: Answer | None

    def __str__(self) -> str:
        named = ", ".join(f"{one.game} from heap {one.first_heap}" for one in self.matches[:3])
        more = f", and {len(self.matches) - 3} more" if len(self.matches) > 3 else ""
        return named + more or "no match"


def about(game: str | Game) -> About:
    """What is recorded of `game` in the atlas, which has every octal code of up to five digits."""
    if not isinstance(game, str | Game):
        raise TypeError(f'a game is a Game or a string such as "0.77", and not {game!r}')
    code = game if isinstance(game, str) else game.code
    return About(**vars(converted(_native.about(code, limits(None, None)))))


def identify(
    terms: Iterable[Whole] | str | os.PathLike[str],
    *,
    time: float | None = DEFAULT_TIME,
    memory: Whole | None = None,
    progress: Progress = None,
) -> Identified:
    """Finds the codes of up to five digits and the small subtraction sets with these nim-values.

    The terms may start at heaps 0 to 10. They are numbers, text as it is pasted from the OEIS, or
    the `pathlib.Path` of a b-file.
    """
    text, file = "", None
    if isinstance(terms, os.PathLike):
        file = full_path(terms)
    elif isinstance(terms, str):
        text = terms
    else:
        text = ",".join(str(whole("a term", term)) for term in terms)
    found = _native.identify(text, file, limits(time, progress, memory))
    matches = [Match(**match) for match in found.pop("matches")]
    return Identified(**vars(converted(found)), matches=matches)
