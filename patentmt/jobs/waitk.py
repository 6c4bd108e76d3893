"""`waitk evaluate`: quality against latency, as a table and a plot."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.formats.lines import read_parallel
from patentmt.jobs.evaluation import aligned_phrases
from patentmt.metrics.bleu import Bleu, Score
from patentmt.metrics.latency import Latency, latency, mean_latency
from patentmt.metrics.recall import recall
from patentmt.nmt.settings import Device
from patentmt.phrases.paper import paper_phrases
from patentmt.reports.plots import Point, plot_lines
from patentmt.reports.results import markdown_table
from patentmt.text.language import is_japanese
from patentmt.text.normalize import fold_width
from patentmt.waitk.model import WaitkModel

_FULL, _FIXED = "Full sentence", "Wait-k"
# BLEU in Chousa et al., from English to Japanese on ASPEC with 964,000 training pairs.
_PAPER_BLEU = {(_FULL, None): 35.70, (_FIXED, 3): 20.21, (_FIXED, 5): 23.01}


@dataclass(frozen=True)
class Row:
    system: str
    k: int | None
    bleu: Score
    recall: float
    latency: Latency


def _japanese_recall(output: Sequence[str], reference: Sequence[str]) -> float:
    """Japanese output needs no links: its noun phrases are read off the reference itself."""
    found = [
        fold_width(phrase.text) in fold_width(line)
        for line, wanted in zip(output, reference, strict=True)
        for phrase in paper_phrases(wanted)
    ]
    return 100 * sum(found) / max(len(found), 1)


def _runs(model: WaitkModel, waits: Sequence[int]) -> list[tuple[str, int | None, bool]]:
    """Each system's name, its k, and whether it is phrase-aware."""
    if not model.settings.causal:
        return [(_FULL, None, False)]
    name, waits = (_FIXED, [model.settings.k]) if model.settings.reading == "wait-k" else ("Multi-path", waits)
    return [(name + ", phrase-aware" * aware, k, aware) for aware in (False, True) for k in waits]


def evaluate(source: Path, reference: Path, folders: Sequence[Path], waits: Sequence[int], device: Device) -> list[Row]:
    """Every model searches greedily. A multi-path model is run at each of `waits`, and any other at its own k."""
    pairs = [pair for pair in zip(*read_parallel(source, reference), strict=True) if all(map(str.strip, pair))]
    if not pairs:
        raise PatentmtError("no line has both a source and a reference, so there is nothing to score.", reference)
    sources, references = map(list, zip(*pairs, strict=True))
    models = [WaitkModel(folder, device) for folder in folders]
    language = "ja" if is_japanese(references) else "en"
    for model in models:
        if model.settings.target_language != language:
            raise PatentmtError(f"this model does not translate into the language of {reference}.", model.stored.folder)
    find_recall: Callable[[Sequence[str]], float] = (
        partial(_japanese_recall, reference=references)
        if language == "ja"
        else partial(recall, phrases=aligned_phrases(sources, references, None))
    )
    # The models read every character in one width, and so may write it.
    bleu = Bleu(list(map(fold_width, references)))
    rows = []
    for model in models:
        lengths = [len(model.stored.target.encode(line.strip())) for line in references]
        for system, k, aware in _runs(model, waits):
            transcripts = model.translate(sources, model.policy(k, phrase_aware=aware), source)
            output = [fold_width(model.text(transcript)) for transcript in transcripts]
            lags = [latency(t.delays, len(t.source) - 1, size) for t, size in zip(transcripts, lengths, strict=True)]
            rows.append(Row(system, k, bleu.score(output), find_recall(output), mean_latency(lags)))
    return sorted(rows, key=lambda row: (row.system, row.k or 0))


def table(rows: Sequence[Row]) -> Iterator[str]:
    full = next((row.bleu.value for row in rows if row.system == _FULL), 0.0)
    cells = []
    for row in rows:
        paper = _PAPER_BLEU.get((_FIXED if row.system == "Multi-path" else row.system, row.k))
        cells.append(
            [
                row.system,
                str(row.k or ""),
                f"{row.bleu.value:.2f}",
                f"{100 * row.bleu.value / full:.0f}" if full else "",
                f"{row.recall:.1f}",
                *(f"{value:.2f}" for value in astuple(row.latency)),
                f"{paper:.2f}" if paper else "",
            ]
        )
    header = ["System", "k", "BLEU", "% of full", "Recall %", "AL", "LAAL", "AP", "DAL", "Paper's BLEU"]
    yield from markdown_table(header, cells)
    yield ""
    yield f"- BLEU: `{rows[0].bleu.signature}`, with greedy search"
    yield "- k and the latencies count subword tokens"


def plot(rows: Sequence[Row], path: Path) -> None:
    lines: defaultdict[str, list[Point]] = defaultdict(list)
    for row in rows:
        lines[row.system].append((row.latency.al, row.bleu.value))
    plot_lines(path, lines, "Average lagging, in source tokens", "BLEU")
