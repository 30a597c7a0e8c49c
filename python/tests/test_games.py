"""Built-in games, against their definitions and against the command line."""

import csv
import json
import pathlib
import pickle

import numpy as np
import pandas
import pytest

import sprague
from sprague import Game


def test_values_follow_the_definition():
    values = []
    for heap in range(200):
        rests = [heap - take for take in (1, 2) if take <= heap]
        options = {values[a] ^ values[rest - a] for rest in rests for a in range(rest + 1)}
        values.append(min(set(range(len(options) + 1)) - options))
    game = Game("kayles")
    array = game.values(199)
    assert array.tolist() == values
    array[:] = 0
    assert game.values(199, first=150).tolist() == values[150:]
    assert type(game.value(np.int64(5))) is int


@pytest.mark.parametrize(
    ("first", "last", "dtype"),
    [
        (0, 0, np.uint8),
        (0, 255, np.uint8),
        (0, 256, np.uint16),
        (0, 65535, np.uint16),
        (0, 70000, np.uint32),
        (2**32 - 5, 2**32 - 1, np.uint32),
        (2**32 - 50000, 2**32, np.uint64),
        (2**64 - 3, 2**64 - 1, np.uint64),
    ],
)
def test_arrays_have_the_narrowest_type(first, last, dtype):
    array = Game("nim").values(last, first=first)
    assert array.dtype == dtype
    assert array.tolist() == list(range(first, last + 1))


def test_the_type_depends_only_on_the_heaps_asked_for():
    officers = Game("0.6")
    assert officers.values(1e5).dtype == np.uint16
    assert officers.values(100).dtype == np.uint8


@pytest.mark.parametrize("code", ["kayles", "0.6", "lasker", "grundy"])
def test_periods_are_those_of_the_command_line(cli, code):
    found = Game(code).period(limit=5000)
    expected = cli("period", code, "--limit", 5000)
    assert dict(found) == expected
    assert set(sprague.Period.__annotations__) == set(expected)


def test_statistics_are_those_of_the_command_line(cli):
    stats, expected = dict(Game("0.6").stats(3000)), cli("stats", "0.6", "-n", 3000)
    assert set(sprague.Stats.__annotations__) == set(expected)
    for key in ("records", "latest_records"):
        stats[key] = [record._asdict() for record in stats[key]]
    assert plain(stats) == expected
    assert Game("nim").stats(10**9).max_value == 10**9


def plain(answer):
    return json.loads(json.dumps(answer, default=dict))


def test_other_answers_are_those_of_the_command_line(cli):
    with Game("0.6", table="t") as game:
        game.write_bfile("b.txt", 3000)
    for found, words in [
        (game.info(), "info --table t"),
        (game.genus(9), "genus 0.6 -n 9"),
        (game.spectrum(3000), "spectrum 0.6 -n 3000"),
        (game.compare("0.37", 500), "compare 0.6 0.37 -n 500"),
        (game.compare(game, 5000), "compare 0.6 0.6 -n 5000"),
        (game.check_bfile("b.txt"), "verify 0.6 --bfile b.txt"),
        (Game([2, 3, 6, 7, 9, 10]).period(outcomes=True), "period sub:2,3,6,7,9,10 --outcomes"),
    ]:
        if words.startswith("info"):
            # The table has grown since.
            found = game.info()
        assert plain(found) == cli(*words.split()), words


def test_a_set_comes_from_any_iterable():
    cubes = Game("sub:1,8,27")
    for moves in ([27, 1, 8, 8], {1, 8, 27}, np.array([1, 8, 27]), (k**3 for k in (1, 2, 3))):
        assert Game(moves) == cubes
    assert Game(range(1, 10**9)).value(10**9 + 7) == 7


def test_a_game_is_indexed_by_its_heaps():
    game, values = Game("kayles"), Game("kayles").values(40).tolist()
    assert (game[7], game[10**18]) == (values[7], game.value(10**18))
    for heaps in (slice(9), slice(3, 40, 7), slice(5, 5), slice(0, 0)):
        assert game[heaps].tolist() == values[heaps]


def test_a_packed_table_keeps_the_figures_and_serves_a_cousin():
    with Game("0.1777", table="whole") as game:
        game.extend(10**6)
    sprague.pack("whole", "small")
    assert pathlib.Path("small").stat().st_size < 300_000
    assert Game("0.454", table="small").stats(10**6) == Game("0.454").stats(10**6)
    with pytest.raises(ValueError, match="not packed"):
        sprague.pack("small", "whole")


def test_a_bfile_replaces_neither_a_table_nor_a_whole_file_with_a_part():
    with Game("0.6", table="t") as game:
        game.write_bfile("b.txt", 100)
    before = [pathlib.Path(name).read_bytes() for name in ("t", "b.txt")]
    for writer in (Game("nim"), Game.from_rule(range)):
        with pytest.raises(ValueError, match="table"):
            writer.write_bfile("t", 5)
        with pytest.raises(TimeoutError):
            writer.write_bfile("b.txt", 10**8, time=0)
    assert [pathlib.Path(name).read_bytes() for name in ("t", "b.txt")] == before


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("most", [1, 1000])
def test_play_is_that_of_the_command_line(cli, misere, most):
    result = sprague.play([("kayles", 9), (Game("kayles"), 5), ("nim", 6)], misere, max_moves=most)
    expected = cli("play", "kayles:9,5", "nim:6", "--max-moves", most, *["--misere"] * misere)
    assert (result.outcome, result.value) == (expected["outcome"], expected.get("value"))
    assert result.moves_cut == expected["moves_cut"] == (most == 1)
    moves = [{**vars(move), "game": move.game.code} for move in result.moves]
    assert moves == expected["moves"]


def test_quotients_are_those_of_the_command_line(cli):
    found, expected = Game("0.123").quotient(), cli("quotient", "0.123", "--multiplication")
    assert {**found, "multiplication": found.multiplication.tolist()} == expected
    assert Game("nim").quotient(heap=3).status == "partial"
    stopped = Game("kayles").quotient(max_order=10)
    assert stopped.status == "stopped" and stopped.stopped in repr(stopped)


def test_bfiles_list_values_or_derived_sequences(cli):
    game = Game("0.6")
    values = game.values(500).tolist()

    def terms(text):
        return [tuple(map(int, line.split())) for line in text.splitlines() if line[0] != "#"]

    assert game.write_bfile("b.txt", 500, comment="mine") == 501
    text = pathlib.Path("b.txt").read_text()
    assert terms(text) == list(enumerate(values)) and "# mine\n" in text
    cli("verify", "0.6", "--bfile", "b.txt")
    zeros = [heap for heap, value in enumerate(values) if value == 0]
    assert terms(game.bfile(500, heaps_with=0)) == list(enumerate(zeros, 1))
    records = game.stats(500).records
    for place, kind in enumerate(["heaps", "values"]):
        expected = list(enumerate(record[place] for record in records))
        assert terms(game.bfile(500, records=kind, offset=0)) == expected


def test_survey_rows_have_the_columns_of_the_csv_file():
    rows = sprague.survey(["0.7?", Game("nim"), "@bad"], limit=1000, out="kept")
    with open("kept/survey.csv", newline="") as file:
        assert list(pandas.DataFrame(rows).columns) == next(csv.reader(file))
    periods = rows.to_pandas().period
    assert periods.dtype == "Int64" and periods[7] == 12 and periods.isna().any()
    assert (rows[7]["game"], rows[7]["period"], rows[7]["note"]) == ("0.77", 12, None)
    assert (rows[-1]["game"], rows[-1]["status"]) == ("@bad", "error")
    assert sprague.survey("0.7?", limit=1000) == rows[:8]
    assert [path.name for path in pathlib.Path().iterdir()] == ["kept"]


def test_a_survey_takes_a_total_time_and_a_window():
    solved, unsolved = sprague.survey(["0.77", "0.06"], total_time=1, window=True)
    assert solved["status"] != "error" and unsolved["status"] in ("none", "pending")
    with pytest.raises(ValueError, match="total_time"):
        sprague.survey("0.77", total_time=-1)
    (row,) = sprague.survey("0.6", limit=5000, window=True)
    assert 0 < row["lower_bound"] <= row["heaps_computed"]


def test_games_print_compare_and_pickle():
    game = Game("kayles", threads=1)
    assert (str(game), repr(game)) == ("0.77 (Kayles)", "Game('0.77', threads=1)")
    assert "<td>4</td>" in game._repr_html_()
    assert {game} == {Game("0.77")} != {Game("nim")}
    assert repr(pickle.loads(pickle.dumps(game))) == repr(game)
    for result in (game.period(), game.stats(10), sprague.play([(game, 5)])):
        assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Game("0.7z"), ValueError, "0.7z"),
        (lambda: Game(0.77), TypeError, "string"),
        (lambda: Game("nim").values(-1), ValueError, "last"),
        (lambda: Game("nim").values(2, first=3), ValueError, "past the last"),
        (lambda: Game("nim").value(2**64), ValueError, "heap"),
        (lambda: Game("nim").value(1e18), ValueError, "exact"),
        (lambda: Game("nim").value("7"), TypeError, "whole"),
        (lambda: Game("nim").period(time=float("nan")), ValueError, "time"),
        (lambda: Game("kayles").values(2**64 - 1), MemoryError, "budget"),
        (lambda: Game("nim", memory=10**5).values(70000), MemoryError, "budget"),
        (lambda: Game("lasker").values(2**64 - 1, first=2**64 - 1), OverflowError, "numpy"),
        (lambda: Game([1, 0]), ValueError, "0"),
        (lambda: Game([1, "2"]), TypeError, "whole"),
        (lambda: Game("nim")[-1], ValueError, "heap"),
        (lambda: Game("nim")[3:], ValueError, "slice"),
        (lambda: list(Game("nim")), TypeError, "iterable"),
        (lambda: Game("nim").bfile(10**9), sprague.LimitError, "write_bfile"),
        (lambda: Game("nim").write_bfile("no/b.txt", 5), FileNotFoundError, "no/b.txt"),
        (lambda: Game.from_table("absent"), FileNotFoundError, "absent"),
        (lambda: sprague.play((Game("nim"), 3)), TypeError, "pairs"),
        (lambda: sprague.play([("0.6", 10**4)], True, time=0), TimeoutError, "time"),
    ],
)
def test_errors_are_ordinary_exceptions(call, error, words):
    with pytest.raises(error, match=words):
        call()
