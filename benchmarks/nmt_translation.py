"""CPU translation speed beside CTranslate2's defaults and transformers' generate.

python benchmarks/nmt_translation.py DATA --model DIR [--lines N]

The peers get the same weights in float32, the same beam and all cores. CTranslate2 runs with its default of one
batch for all lines, and, like transformers, in sorted batches of 32. Loading is not timed.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import ctranslate2
from nmt_generate import Generator

from patentmt.corpus.workers import batches, worker_count
from patentmt.formats.lines import read_parallel
from patentmt.metrics.bleu import Bleu
from patentmt.nmt.settings import SearchSettings
from patentmt.nmt.stored import source_text
from patentmt.nmt.translator import Translator, open_translator

System = Callable[[Sequence[str]], list[str]]


def plain_ctranslate2(ours: Translator, model: Path) -> dict[str, System]:
    with TemporaryDirectory() as folder:
        if ours.model.settings.pretrained:
            ctranslate2.converters.TransformersConverter(str(model)).convert(folder, force=True)
        else:
            from patentmt.nmt.export import export

            export(ours.model, Path(folder), quantized=False)
        engine = ctranslate2.Translator(folder, intra_threads=worker_count())
    ids = {token: number for number, token in enumerate(ours.target.tokens)}

    def translate(batch_size: int, lines: Sequence[str]) -> list[str]:
        sources = [[*(ours.source.tokens[n] for n in ours.source.encode(source_text(line))), "</s>"] for line in lines]
        results = engine.translate_batch(sources, max_batch_size=batch_size, beam_size=ours.settings.beam)
        return [ours.target.decode(map(ids.__getitem__, result.hypotheses[0])) for result in results]

    return {"CTranslate2, defaults": partial(translate, 0), "CTranslate2, batches of 32": partial(translate, 32)}


def marian_generate(model: Path) -> Callable[[Sequence[str], int], list[str]]:
    from transformers import MarianMTModel, MarianTokenizer

    network, tokenizer = MarianMTModel.from_pretrained(model), MarianTokenizer.from_pretrained(model)

    def translate(batch: Sequence[str], beam: int) -> list[str]:
        inputs = tokenizer(batch, padding=True, return_tensors="pt")
        output = network.generate(**inputs, num_beams=beam, max_new_tokens=256, early_stopping=True)
        return tokenizer.batch_decode(output, skip_special_tokens=True)

    return translate


def generate(ours: Translator, model: Path) -> System:
    translate_batch = marian_generate(model) if ours.model.settings.pretrained else Generator(ours.model).translate

    def translate(lines: Sequence[str]) -> list[str]:
        done = {}
        for batch in batches(sorted(lines, key=ours.count_tokens), 32):
            done.update(zip(batch, translate_batch(batch, ours.settings.beam), strict=True))
        return [done[line] for line in lines]

    return translate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="A folder with test.ja and test.en.")
    parser.add_argument("--model", type=Path, required=True, help="A model of patentmt's, or a Marian folder.")
    parser.add_argument("--lines", type=int)
    parser.add_argument("--beam", type=int, default=2, help="For all systems. 2 is CTranslate2's default.")
    arguments = parser.parse_args()
    texts = read_parallel(arguments.data / "test.ja", arguments.data / "test.en")
    source, reference = (lines[: arguments.lines] for lines in texts)
    ours = open_translator(arguments.model, SearchSettings(beam=arguments.beam, device="cpu"))
    systems: dict[str, System] = {
        "patentmt": lambda lines: [result.text for result in ours.translate(lines)],
        **plain_ctranslate2(ours, arguments.model),
        "transformers": generate(ours, arguments.model),
    }
    bleu, times = Bleu(reference, lowercase=True), []
    for name, system in systems.items():
        system(source[:2])
        started = time.perf_counter()
        output = system(source)
        times.append(time.perf_counter() - started)
        print(
            f"{name}: {len(source) / times[-1]:.1f} lines a second, {times[-1] / times[0]:.2f} times our time, "
            f"{sum(len(line.split()) for line in output):,} words, BLEU {bleu.score(output).value:.2f}"
        )


if __name__ == "__main__":
    main()
