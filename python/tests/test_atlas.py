"""Looking games up."""

import pathlib

import pytest

import sprague
from sprague import Game

KAYLES = [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]


@pytest.mark.parametrize("code", ["0.07", "0.4", "0.002", "kayles", "4.30404"])
def test_a_record_agrees_with_a_proof(code):
    recorded, proved = sprague.about(code), Game(code).period()
    assert (recorded.status, recorded.game) == ("proved", proved.game)
    assert (recorded.period, recorded.preperiod) == (proved.period, proved.preperiod)
    assert sprague.about(Game(code)) == recorded


def test_open_and_unknown_games():
    officers = sprague.about("officers")
    assert (officers.standard_form, officers.shift, officers.period) == ("0.37", 1, None)
    assert officers.published.by == "Grossman" and "recorded as open" in str(officers)
    assert sprague.about("sub:1,3")["status"] == "unknown"
    with pytest.raises(ValueError, match="no game is called"):
        sprague.about("chess")
    with pytest.raises(TypeError, match="a game is"):
        sprague.about(0.77)


def test_terms_come_as_numbers_text_or_a_file():
    found = sprague.identify(KAYLES)
    assert (found.matches[0].game, found.matches[0].first_heap) == ("0.77", 0)
    file = pathlib.Path("b.txt")
    file.write_text("".join(f"{n} {term}\n" for n, term in enumerate(KAYLES)))
    for terms in [Game("kayles").values(11), iter(KAYLES), f"A002186: {KAYLES}", file]:
        assert sprague.identify(terms) == found


def test_a_slip_and_bad_terms():
    found = sprague.identify([*KAYLES, 4, 1, 2, 99])
    assert found.matches == [] and (found.closest.game, found.closest.value) == ("0.77", 7)
    for terms in [[], [1, -1], [0.5], "1, x"]:
        with pytest.raises(ValueError):
            sprague.identify(terms)
    with pytest.raises(TimeoutError):
        sprague.identify(KAYLES, time=0)
