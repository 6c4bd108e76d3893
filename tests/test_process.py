"""What shows only in a process of its own."""

import os
import signal
import subprocess
import sys

import pytest

PATENTMT = sys.executable, "-m", "patentmt"
LINES = ["前記軸受は回転軸を支持する。"] * 20_000


@pytest.mark.parametrize("ending", ["closed pipe", "Ctrl-C"])
def test_it_ends_quietly(write, ending):
    command = [*PATENTMT, "extract", write("in.ja", *LINES)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        assert process.stdout.readline() == b"line\tja\tstart\tend\n"
        if ending == "Ctrl-C":
            os.killpg(process.pid, signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert process.stderr.read().strip() == (b"Aborted!" if ending == "Ctrl-C" else b"")
    assert process.returncode == 1


def test_a_second_run_compiles_no_kernel(write, tmp_path):
    source, target = write("in.ja", *LINES[:3]), write("in.en", *["The bearing supports the shaft."] * 3)
    for arguments in (
        ["smt", "train", "--source", source, "--target", target, "--model", tmp_path / "model"],
        ["check", "--source", source, "--target", target, "--no-encoder"],
    ):
        for _ in range(2):
            environment = os.environ | {"NUMBA_DEBUG_CACHE": "1"}
            log = subprocess.check_output([*PATENTMT, "-q", *arguments], env=environment, text=True)
        assert "data loaded" in log
        assert "data saved" not in log


def test_a_message_does_not_steer_the_terminal(cli, write):
    files = "--source", write("in.ja", LINES[0]), "--nmt", write("in.en", "It turns.")
    assert "\\u001b[2J" in cli("replace", *files, "--glossary", "\x1b[2J.tsv", status=1).stderr
