"""Training time, BLEU and speed of the SMT on DATA/kftt100k, beside Moses if MOSES_HOME and GIZA_HOME are set.

usage: smt.py DATA [--pairs N] [--dev-pairs N] [--backend builtin|moses] [--keep FOLDER]

Training runs from raw text to a tuned model. Speed is that of the test set, less the time for
a single sentence, so loading is left out for both back ends.
"""

import argparse
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import sacrebleu
from costs import head, patentmt

from patentmt.formats.lines import read_lines
from patentmt.smt import builtin, moses  # noqa: F401 (imported here, so that opening a model is timed without them)
from patentmt.smt.model import open_smt


def training_options(data: Path, work: Path, pairs: int, dev_pairs: int) -> list[str]:
    files = {"source": "train.ja.xz", "target": "train.en.xz", "dev-source": "dev.ja", "dev-target": "dev.en"}
    return [
        f"--{option}={head(data / name, work / option, dev_pairs if 'dev' in option else pairs)}"
        for option, name in files.items()
    ]


def decode(model: Path, data: Path) -> str:
    source, reference = read_lines(data / "test.ja"), read_lines(data / "test.en")
    marks = [time.perf_counter()]
    smt = open_smt(model)
    for lines in read_lines(data / "dev.ja")[:5], source[1:2], source:
        marks.append(time.perf_counter())
        output = [translation.text for translation in smt.translate(lines)]
    speed = len(source) / (time.perf_counter() - marks[3] - (marks[3] - marks[2]))
    bleu = [sacrebleu.corpus_bleu(output, [reference], lowercase=lower).score for lower in (True, False)]
    return (
        f"BLEU {bleu[0]:.2f} ({bleu[1]:.2f} with case), {speed:.0f} sentences/s; "
        f"opens in {marks[1] - marks[0]:.2f} s, first sentences after {marks[2] - marks[0]:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pairs", type=int, default=sys.maxsize)
    parser.add_argument("--dev-pairs", type=int, default=sys.maxsize)
    parser.add_argument("--backend", choices=["builtin", "moses"])
    parser.add_argument("--keep", type=Path, help="Leave the models in this folder.")
    arguments = parser.parse_args()
    data = arguments.data / "kftt100k"
    installed = ["builtin", "moses"] if {"MOSES_HOME", "GIZA_HOME"} <= set(os.environ) else ["builtin"]
    with TemporaryDirectory() as scratch:
        work = Path(scratch)
        patentmt("smt", "train", *training_options(data, work, 50, 5), "--model", work / "compiled")
        options = training_options(data, work, arguments.pairs, arguments.dev_pairs)
        for backend in [arguments.backend] if arguments.backend else installed:
            model = (arguments.keep or work) / backend
            cost = patentmt("smt", "train", *options, "--backend", backend, "--model", model)
            print(f"{backend}: trained in {cost.wall:.0f} s, {cost.cpu:.0f} CPU s, {cost.megabytes:.0f} MB", flush=True)
            print(f"{backend}: {decode(model, data)}", flush=True)


if __name__ == "__main__":
    main()
