"""The `sprague` command that the wheel installs, and `python -m sprague`."""

import os
import pathlib
import signal
import subprocess
import sys

import pytest

import sprague

posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals")


@pytest.fixture(params=["command", "module"])
def start(request, program):
    return [program] if request.param == "command" else [sys.executable, "-m", "sprague"]


def test_answers_and_exit_codes(start):
    def run(*words):
        ended = subprocess.run([*start, *words], capture_output=True, text=True)
        return ended.returncode, ended.stdout

    assert run("--version") == (0, f"sprague {sprague.__version__}\n")
    assert run("values", "kayles", "-n", "4", "--format", "data") == (0, "0, 1, 2, 3, 1\n")
    pathlib.Path("wrong.txt").write_text("0 0\n1 7\n")
    assert run("verify", "kayles", "--bfile", "wrong.txt") == (1, "")
    assert run("values", "0.x") == (2, "")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_need_not_be_utf8(start):
    subprocess.run([*start, "values", "kayles", "-n", "4", "-o", b"caf\xe9"], check=True)
    assert os.listdir(b".") == [b"caf\xe9"]


@posix
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_table(start, stop):
    with subprocess.Popen(
        [*start, "run", "0.06", "-n", "1e7", "--table", "t", "--threads", "1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A shell's background job ignores Ctrl-C, and so would the program.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        assert any("record value" in line for line in run.stdout)
        run.send_signal(stop)
        printed = run.stdout.read()
    assert run.returncode == 0 and ("Ctrl-C" if stop == signal.SIGINT else "SIGTERM") in printed
    assert 0 < sprague.Game.from_table("t").heaps_computed < 10**7


@posix
def test_a_closed_pipe_is_no_error(start):
    command = [*start, "values", "kayles", "-n", "1e9"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.readline()
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


@posix
def test_a_limit_on_file_size_is_an_error_and_no_signal(start):
    limited = ["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", *start]
    ended = subprocess.run(
        [*limited, "values", "kayles", "-n", "1e6", "-o", "v"], capture_output=True
    )
    assert ended.returncode == 1 and b"too large" in ended.stderr
