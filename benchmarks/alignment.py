"""Alignment error rate and time on DATA/align, beside the peers that are installed.

usage: alignment.py DATA [patentmt] [fast] [eflomal] [giza]

eflomal is run if `eflomal-align` is on the PATH, and GIZA++ if GIZA_HOME is set. Times are of the whole command,
from text to a file of links. The peers' links are joined by grow-diag-final-and; eflomal's time leaves that out.
"""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from costs import Cost, head, measure, patentmt

from patentmt.align.symmetrize import symmetrize
from patentmt.formats.lines import iter_lines, write_lines
from patentmt.formats.links import Link, parse_links, read_links

FIRST_GOLD_LINE = 100_000
FAST = "[align]", "dictionary = false", "iterations = 2"


def error_rate(found: Sequence[Sequence[Link]], gold: Sequence[Sequence[Link]]) -> str:
    found = found[: len(gold)]
    right = sum(len(set(links) & set(wanted)) for links, wanted in zip(found, gold, strict=True))
    given, wanted = sum(map(len, found)), sum(map(len, gold))
    return f"AER {100 - 200 * right / (given + wanted):.1f}, precision {right / given:.1%}, recall {right / wanted:.1%}"


def scored_links(path: Path) -> list[list[Link]]:
    return [parse_links(line) for number, line in enumerate(iter_lines(path)) if number >= FIRST_GOLD_LINE]


def align(name: str, source: Path, target: Path, work: Path) -> tuple[Cost, list[list[Link]]]:
    output, reverse = work / f"{name}.links", work / "reverse.links"
    if name == "eflomal":
        cost = measure("eflomal-align", "-s", source, "-t", target, "-f", output, "-r", reverse)
        both = zip(scored_links(output), scored_links(reverse), strict=True)
        return cost, [symmetrize(*directions, "grow-diag-final-and") for directions in both]
    options = (
        "--tokenized",
        "--backend",
        "giza" if name == "giza" else "builtin",
        "-o",
        output,
        "--config",
        work / "config.toml",
    )
    write_lines(work / "config.toml", FAST if name == "fast" else [])
    return patentmt("align", "--source", source, "--target", target, *options), scored_links(output)


def main() -> None:
    data = Path(sys.argv[1]) / "align"
    installed = {
        "patentmt": True,
        "fast": True,
        "eflomal": shutil.which("eflomal-align"),
        "giza": os.environ.get("GIZA_HOME"),
    }
    with TemporaryDirectory() as scratch:
        work = Path(scratch)
        packed = [data / f"corpus.{language}.xz" for language in ("ja", "en")]
        align("patentmt", *(head(path, work / path.stem, 100) for path in packed), work)  # compiles the kernels
        source, target = (head(path, work / path.stem, sys.maxsize) for path in packed)
        for name in sys.argv[2:] or filter(installed.get, installed):
            cost, links = align(name, source, target, work)
            scores = error_rate(links, read_links(data / "dev.links"))
            print(f"{name}: {scores}; {cost.wall:.1f} s, {cost.cpu:.0f} CPU s, {cost.megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
