"""The `evaluate` stage: score outputs against a reference."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from operator import call
from pathlib import Path
from typing import Any

from patentmt.align.model import Aligner
from patentmt.corpus.workers import map_processes
from patentmt.errors import PatentmtError
from patentmt.formats.edits import Edit, read_edits
from patentmt.formats.lines import read_parallel
from patentmt.metrics.bleu import Bleu, Score, chrf
from patentmt.metrics.recall import ReferencePhrase, recall, reference_phrases
from patentmt.phrases.extract import extract_phrases
from patentmt.reports.results import System, results
from patentmt.text.english import tokenize
from patentmt.text.japanese import analyze
from patentmt.text.language import is_japanese

_EXAMPLES = 6


def aligned_phrases(source: Sequence[str], reference: Sequence[str], model: Path | None) -> list[ReferencePhrase]:
    """The paper's noun phrases with their reference translations. With no model, the aligner learns from the text."""
    pairs = [(analyze(ja), tokenize(en)) for ja, en in zip(source, reference, strict=True)]
    aligner = Aligner.load(model) if model else Aligner.train(pairs)
    return list(reference_phrases(extract_phrases(source, "paper"), pairs, aligner.links(pairs)))


def _baseline(name: str, names: Sequence[str]) -> str | None:
    """ "NMT, replaced" is tested against "NMT". Where no name has that form, each is tested against the first."""
    stems = {other: other.rpartition(", ")[0] for other in names}
    if any(stem in names for stem in stems.values()):
        return stems[name] if stems[name] in names else None
    return None if name == names[0] else names[0]


def _examples(edits: Sequence[Edit]) -> list[Edit]:
    distinct = list({edit.ja: edit for edit in edits if edit.kind != "article"}.values())
    return sorted(distinct[:: max(1, len(distinct) // _EXAMPLES)][:_EXAMPLES])


def _score(
    references: list[str], text: list[str], baseline: list[str] | None
) -> tuple[Score, Score, Score, float | None]:
    uncased = Bleu(references, lowercase=True)
    p_value = None if baseline is None else uncased.p_value(text, baseline)
    return Bleu(references).score(text), uncased.score(text), chrf(text, references), p_value


def evaluate(
    source: Path, reference: Path, outputs: Mapping[str, Path], model: Path | None = None, edits: Path | None = None
) -> Iterator[str]:
    """The lines of the report on the outputs, which are given by name."""
    sources, references, *texts = read_parallel(source, reference, *outputs.values())
    if not any(line.strip() for line in references):
        raise PatentmtError("is empty, so there is nothing to score against.", reference)
    by_name = dict(zip(outputs, texts, strict=True))
    pairs = [(text, by_name.get(_baseline(name, list(by_name)) or "")) for name, text in by_name.items()]
    tasks: list[Callable[[], Any]] = [
        list if is_japanese(references) else partial(aligned_phrases, sources, references, model),
        *(partial(_score, references, *pair) for pair in pairs),
    ]
    phrases, *scores = map_processes(call, tasks)
    systems = [
        System(name, cased, uncased, by_characters, recall(text, phrases) if phrases else None, p_value)
        for (name, text), (cased, uncased, by_characters, p_value) in zip(by_name.items(), scores, strict=True)
    ]
    return results(systems, len(references), len(phrases), _examples(read_edits(edits)) if edits else [])
