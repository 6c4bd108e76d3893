"""How fast `patentmt translate` is, and how it scales.

usage: translate.py DATA speed|scale|drafts WORK

speed   the whole job on some gazettes of DATA/patents, beside a plain CTranslate2 script
scale   time and peak memory for a tenth of the gazettes and for all, with a tiny model and the quickest options
drafts  replacement and checks on six engines' claims in DATA/claims

WORK keeps the models of translate_model.py between runs.
"""

import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from costs import measure
from translate_model import SIZES, build

from patentmt.checks.checker import Checker
from patentmt.formats.documents import open_document
from patentmt.formats.glossary import read_glossary
from patentmt.formats.lines import read_lines
from patentmt.jobs.translation import Translation
from patentmt.replace.replacer import Replacer

QUICKEST = ["--beam", "1", "--no-encoder"]
PLAIN_SCRIPT = """
import re, sys, ctranslate2, sentencepiece
from lxml import etree
model, *paths = sys.argv[1:]
translator = ctranslate2.Translator(model + "/float32")
pieces = sentencepiece.SentencePieceProcessor(model + "/source.spm")
for path in paths:
    texts = ("".join(part.itertext()).strip() for part in etree.parse(path).iter("p", "claim", "{*}P", "{*}Claim"))
    sentences = [sentence for text in texts for sentence in re.findall("[^。]+。?", text)]
    for result in translator.translate_batch([[*pieces.encode(s, out_type=str), "</s>"] for s in sentences]):
        pieces.decode(result.hypotheses[0])
"""


def sentences(paths: Sequence[Path]) -> list[str]:
    translations = (Translation(open_document(path), lambda _: True, {}) for path in paths)
    return [sentence.masked.text for translation in translations for sentence in translation.sentences]


def timed(name: str, *arguments: object) -> float:
    cost = measure(sys.executable, *arguments)
    print(f"{name}: {cost.wall:.1f} s, {cost.cpu:.1f} processor s, {cost.megabytes:.0f} MB", flush=True)
    return cost.wall


def job(model: Path, paths: Sequence[Path], *options: str) -> float:
    texts = sentences(paths)
    print(f"{len(paths)} documents, {len(texts):,} sentences, {sum(map(len, texts)):,} characters", flush=True)
    command = ["-m", "patentmt", "translate", *paths, "--model", model, *options]
    with tempfile.TemporaryDirectory() as output:
        return timed(" ".join(["patentmt", *options]), *command, "-o", output)


def drafts(folder: Path) -> None:
    source, ids = read_lines(folder / "source.ja"), read_lines(folder / "source.doc")
    replacer = Replacer(read_glossary(folder / "glossary.tsv"))
    checker = Checker(replacer.glossary, locator=replacer.locator)
    print(f"{len(source)} claims, {sum(map(len, source)):,} characters; the first engine's time includes loading")
    for path in sorted(folder.glob("sys*.en")):
        started = time.perf_counter()
        result = replacer.replace(source, read_lines(path), documents=ids)
        replaced = time.perf_counter()
        checker.check(source, result.lines, documents=ids)
        print(f"{path.name}: replace {replaced - started:.1f} s, check {time.perf_counter() - replaced:.1f} s")


def main(data: Path, what: str, work: Path) -> None:
    if what == "drafts":
        drafts(data / "claims")
        return
    gazettes = sorted((data / "patents" / "gazettes").glob("*.xml"), key=lambda path: path.stat().st_size)
    size = "base" if what == "speed" else "tiny"
    if not (model := work / size).exists():
        build(model, sentences(gazettes), SIZES[size])
    if what == "speed":
        some = gazettes[4:6]
        plain = timed("plain script", "-c", PLAIN_SCRIPT, model, *some)
        for options in [], QUICKEST:
            print(f"times as fast: {plain / job(model, some, *options):.2f}")
    else:
        for some in gazettes[5::10], gazettes:
            job(model, some, *QUICKEST)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
