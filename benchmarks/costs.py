"""The time and peak memory of a program."""

import subprocess
import sys
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from patentmt.formats.lines import iter_lines, write_lines

PATENTMT = sys.executable, "-m", "patentmt", "-q"

# A child's peak memory starts at its parent's, so a small process stands between.
_MEASURE = """
import os, subprocess, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(status, time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float  # the largest process's resident set, with its mapped files


def measure(*command: object, stdin: Path | None = None) -> Cost:
    given = stdin.read_bytes() if stdin else b""
    report = subprocess.check_output([sys.executable, "-c", _MEASURE, *map(str, command)], input=given)
    status, *figures = map(float, report.split())
    if status:
        sys.exit(f"failed: {command}")
    return Cost(*figures)


def patentmt(*arguments: object) -> Cost:
    return measure(*PATENTMT, *arguments)


def head(source: Path, output: Path, count: int) -> Path:
    write_lines(output, islice(iter_lines(source), count))
    return output
