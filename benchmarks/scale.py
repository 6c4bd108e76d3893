"""Time and peak memory of `prepare`, `align` and `smt train` as the corpus grows.

usage: scale.py DATA [100k] [440k] [1.1M]

The 1.1M pairs are synthetic: those of DATA/kftt, some joined into longer ones, each with a coined term from a
vocabulary that keeps growing.
"""

import json
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from costs import Cost, head, patentmt

from patentmt.formats.lines import iter_lines
from patentmt.text.kana import romanize

SYNTHETIC_PAIRS = 1_100_000
KANA = "カキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモラリルレロ"


def synthesize(data: Path, work: Path) -> None:
    japanese, english = (list(iter_lines(data / f"kftt/train.{language}.xz")) for language in ("ja", "en"))
    rng = random.Random(0)
    with (
        (work / "synthetic.ja").open("w", encoding="utf-8") as ja,
        (work / "synthetic.en").open("w", encoding="utf-8") as en,
    ):
        for number in range(SYNTHETIC_PAIRS):
            picked = [number % len(japanese), *([rng.randrange(len(japanese))] if rng.random() < 0.3 else [])]
            term = "".join(random.Random(int(rng.paretovariate(0.1))).choices(KANA, k=6))
            print(f"{term}は、" + "".join(japanese[index] for index in picked), file=ja)
            print(f"As to {romanize(term)},", *(english[index] for index in picked), file=en)


def train(source: Path, target: Path, work: Path) -> dict[str, Cost]:
    corpus, links, model = work / "corpus", work / "links", work / "model"
    return {
        "prepare": patentmt("prepare", "--source", source, "--target", target, "-o", corpus),
        "align": patentmt("align", "--corpus", corpus, "--model", model, "-o", links),
        "smt train": patentmt("smt", "train", "--corpus", corpus, "--links", links, "--model", model),
    }


def main() -> None:
    data = Path(sys.argv[1])
    with TemporaryDirectory() as scratch:
        work = Path(scratch)
        corpora = {
            "100k": [data / f"kftt100k/train.{language}.xz" for language in ("ja", "en")],
            "440k": [data / f"kftt/train.{language}.xz" for language in ("ja", "en")],
            "1.1M": [work / "synthetic.ja", work / "synthetic.en"],
        }
        train(*(head(path, work / path.stem, 100) for path in corpora["100k"]), work)  # compiles the kernels
        for name in sys.argv[2:] or corpora:
            if name == "1.1M":
                synthesize(data, work)
            costs = train(*corpora[name], work)
            counts = json.loads((work / "corpus/manifest.json").read_bytes())["counts"]
            words = json.loads((work / "model/align/manifest.json").read_bytes())["counts"]["words"]
            tokens = counts["ja_tokens"] + counts["en_tokens"]
            size = sum(path.stat().st_size for path in (work / "model").rglob("*")) / 2**20
            print(f"{name}: {counts['kept']:,} pairs, {tokens:,} tokens, {words:,} words, model of {size:,.0f} MB")
            for stage, cost in costs.items():
                print(f"  {stage}: {cost.cpu:.0f} CPU s, {cost.wall:.0f} s, {cost.megabytes:,.0f} MB", flush=True)


if __name__ == "__main__":
    main()
