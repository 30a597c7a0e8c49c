"""Combinatorial games: nim-values, proved periods, misère play, and Conway's games and numbers.

>>> import sprague
>>> kayles = sprague.Game("kayles")
>>> kayles.values(10)
array([0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2], dtype=uint8)
>>> print(kayles.period())
0.77: proved period 12 from heap 71
>>> print(sprague.evaluate("{0|*} + *"))
^*

Long calls stop at Ctrl-C, and take `time` and `progress`, a function of the work done and in all.
"""

from ._answer import Answer
from ._atlas import About, Identified, Match, about, identify
from ._game import Game, pack
from ._hackenbush import Edge, Hackenbush
from ._native import VERSION as _VERSION
from ._native import DamagedTableError, LimitError, TableError
from ._play import Analysis, Move, play
from ._results import HeapSet, Period, Quotient, Stats
from ._rule_game import RuleGame
from ._ruleset import Ruleset
from ._survey import Rows, survey
from ._value import Thermograph, Value, evaluate

__version__: str = _VERSION

__all__ = [
    "About",
    "Analysis",
    "Answer",
    "DamagedTableError",
    "Edge",
    "Game",
    "Hackenbush",
    "HeapSet",
    "Identified",
    "LimitError",
    "Match",
    "Move",
    "Period",
    "Quotient",
    "Rows",
    "RuleGame",
    "Ruleset",
    "Stats",
    "TableError",
    "Thermograph",
    "Value",
    "about",
    "evaluate",
    "identify",
    "pack",
    "play",
    "survey",
]
