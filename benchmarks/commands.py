"""Time and peak memory of the commands and of the Python API, on a small and a large input.

usage: commands.py DATA WORK [JOB...]

Each job runs as its own process, start-up included, and later jobs use what earlier ones left in WORK. The small input
is run twice, and the second run is reported. It must compile no kernel. The peers that take minutes are run by
alignment.py, smt.py and translate.py.
"""

import os
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from costs import PATENTMT, Cost, head, measure
from translate import sentences
from translate_model import SIZES, build

from patentmt.formats.lines import read_lines, write_lines
from patentmt.reports.results import markdown_table

ROOT = Path(__file__).resolve().parent.parent
SMALL_LINES, SMALL_PAIRS, GAZETTES = 20, 500, 10

SCRIPTS = {
    "api.py": """
import sys
from patentmt import Checker, Replacer, read_glossary
source, draft, ids = (open(f"claims.{kind}", encoding="utf-8").read().splitlines() for kind in ("ja", "en", "doc"))
glossary = read_glossary("glossary.tsv")
if sys.argv[1] == "replace":
    Replacer(glossary).replace(source, draft, documents=ids)
else:
    Checker(glossary).check(source, draft, documents=ids)
""",
    "mecab.py": """
import re, fugashi, ipadic
tagger, tags = fugashi.GenericTagger(ipadic.MECAB_ARGS), {"名詞": "N", "接頭詞": "P", "動詞": "V", "形容詞": "A"}
for number, line in enumerate(open("train.ja", encoding="utf-8"), 1):
    words = tagger(line)
    for match in re.finditer("[NPVA]+N", "".join(tags.get(word.feature[0], ".") for word in words)):
        print(number, "".join(word.surface for word in words[match.start() : match.end()]), sep="\\t")
""",
}


@dataclass(frozen=True)
class Job:
    large: str  # what its large input is
    command: str
    peer: tuple[str, str] | None = None  # its name and command


CLAIMS = "--source claims.ja --docs claims.doc --glossary glossary.tsv"
NEWS = "--source news.ja --docs news.doc"
SAMPLE = "--source sample.ja --target sample.en --dev-source dev.ja --dev-target dev.en --config sample.toml"
SACREBLEU = "python -m sacrebleu news.ref -i news.en final.en -m bleu chrf --paired-bs --quiet --format text"
JOBS = {
    "--help": Job("", "patentmt --help"),
    "fetch": Job("", "patentmt fetch --encoder-only"),
    "plan": Job("pairs", "patentmt plan --config sample.toml --data corpus --work new"),
    "prepare": Job("pairs", "patentmt prepare --source train.ja --target train.en -o prepared"),
    "extract": Job("pairs", "patentmt extract train.ja --pattern paper", ("a fugashi script", "python mecab.py")),
    "align": Job("pairs", "patentmt align --corpus prepared --model model -o links"),
    "smt train": Job("pairs", "patentmt smt train --corpus prepared --links links --model model"),
    "smt translate": Job("news", "patentmt smt translate --model model news.ja"),
    "smt phrases": Job("news", "patentmt smt phrases --model model news.ja -o phrases.tsv"),
    "realign": Job("news", "patentmt realign --model model --source news.ja --nmt news.en"),
    "replace --smt": Job("news", f"patentmt replace {NEWS} --nmt news.en --smt phrases.tsv --model model -o final.en"),
    "tune": Job("news", f"patentmt tune {NEWS} --nmt news.en --smt phrases.tsv --model model --reference news.ref"),
    "evaluate": Job(
        "news",
        "patentmt evaluate --source news.ja --reference news.ref --model model news.en final.en",
        ("sacreBLEU", SACREBLEU),
    ),
    "replace --glossary": Job("claims", f"patentmt replace {CLAIMS} --nmt claims.en"),
    "Replacer": Job("claims", "python api.py replace"),
    "check": Job("claims", f"patentmt check {CLAIMS} --target claims.en --format html"),
    "Checker": Job("claims", "python api.py check"),
    "terms": Job("claims", "patentmt terms --source claims.ja --target claims.en"),
    "translate": Job("gazettes", "patentmt translate gazettes -o new --model ../rule-made"),
    "nmt train": Job("sample", f"patentmt nmt train {SAMPLE} --model nmt"),
    "nmt translate": Job("sample", "patentmt nmt translate --model nmt sample.ja"),
    "waitk train": Job("sample", f"patentmt waitk train --from ja {SAMPLE} --model wk"),
    "waitk translate": Job("sample", "patentmt waitk translate --model wk sample.ja"),
    "waitk stream": Job("dev", "patentmt waitk stream --model wk"),
    "waitk evaluate": Job("dev", "patentmt waitk evaluate --model wk --source dev.ja --reference dev.en"),
}
# A job that finds its result already there would do nothing.
REMADE = {"plan": "new", "translate": "new", "nmt train": "nmt", "waitk train": "wk"}


def write_inputs(data: Path, folder: Path, *, small: bool) -> dict[str, str]:
    """Gives the size of each kind of input, in words."""
    lines, pairs = (SMALL_LINES, SMALL_PAIRS) if small else (sys.maxsize, sys.maxsize)
    for language in "ja", "en":
        head(data / f"kftt100k/train.{language}.xz", folder / f"train.{language}", pairs)
        head(next(ROOT.glob(f"data/sample/train.{language}*")), folder / f"sample.{language}", pairs)
        head(ROOT / f"data/sample/dev.{language}", folder / f"dev.{language}", lines)
        for name, like in ("train", "train"), ("dev", "dev"), ("test", "dev"):
            head(folder / f"{like}.{language}", folder / f"corpus/{name}.{language}", sys.maxsize)
    for suffix, name in {"ja": "source.ja", "doc": "source.doc", "en": "Online-B.en", "ref": "reference.en"}.items():
        head(data / "wmt22" / name, folder / f"news.{suffix}", lines)
    engines, count = (range(1, 2), 1) if small else (range(1, 7), None)
    source, ids = (read_lines(data / "claims" / name)[:count] for name in ("source.ja", "source.doc"))
    write_lines(folder / "claims.ja", source * len(engines))
    write_lines(folder / "claims.doc", (f"{engine} {name}" for engine in engines for name in ids))
    write_lines(folder / "claims.en", (x for n in engines for x in read_lines(data / f"claims/sys{n}.en")[:count]))
    shutil.copyfile(data / "claims/glossary.tsv", folder / "glossary.tsv")
    shutil.copyfile(ROOT / "pipelines/sample.toml", folder / "sample.toml")
    (folder / "gazettes").mkdir(exist_ok=True)
    gazettes = sorted(data.glob("patents/gazettes/*.xml"), key=lambda path: path.stat().st_size)
    gazettes = gazettes[:1] if small else gazettes[1 :: len(gazettes) // GAZETTES]
    for path in gazettes:
        shutil.copyfile(path, folder / "gazettes" / path.name)
    for name, script in SCRIPTS.items():
        write_lines(folder / name, [script])
    sizes = {path.stem: len(read_lines(path)) for path in folder.glob("*.ja")}
    return {
        "": "",
        "pairs": f"{sizes['train']:,} pairs",
        "claims": f"{sizes['claims']:,} claims",
        "gazettes": f"{len(gazettes)} gazettes",
        **{name: f"{sizes[name]:,} lines" for name in ("news", "sample", "dev")},
    }


def run(name: str, command: str, folder: Path) -> Cost:
    os.chdir(folder)
    if name in REMADE:
        shutil.rmtree(REMADE[name], ignore_errors=True)
    program, *arguments = shlex.split(command)
    start = PATENTMT if program == "patentmt" else [sys.executable]
    return measure(*start, *arguments, stdin=Path("dev.ja") if name == "waitk stream" else None)


def compiled_kernels() -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in (ROOT / "patentmt").rglob("*.nbc")}


def cells(cost: Cost) -> list[str]:
    return [f"{cost.wall:.1f}" if cost.wall >= 1 else f"{cost.wall:.2f}", f"{cost.megabytes:,.0f}"]


def main(data: Path, work: Path, names: list[str]) -> None:
    write_inputs(data, work / "small", small=True)
    sizes = write_inputs(data, work / "large", small=False)
    if not (work / "rule-made").exists():
        build(work / "rule-made", sentences(sorted(data.glob("patents/gazettes/*.xml"))), SIZES["tiny"])
    rows = []
    for name in names or JOBS:
        job = JOBS[name]
        run(name, job.command, work / "small")
        kernels = compiled_kernels()
        row = [name, *cells(run(name, job.command, work / "small")), sizes[job.large]]
        row += cells(run(name, job.command, work / "large")) if job.large else ["", ""]
        if compiled_kernels() != kernels:
            sys.exit(f"{name} compiled a kernel after its first run")
        peer = job.peer and "{}: {} s, {} MB".format(job.peer[0], *cells(run("", job.peer[1], work / "large")))
        rows.append([*row, peer or ""])
        print(*rows[-1], file=sys.stderr, flush=True)
    header = ["Job", "Small: s", "MB", "Large input", "s", "MB", "Peer on the large input"]
    print(*markdown_table(header, rows), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3:])
