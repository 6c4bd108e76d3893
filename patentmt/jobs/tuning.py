"""The `tune` stage on files."""

from collections.abc import Sequence
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.formats.lines import line_for_line, read_lines, write_lines
from patentmt.jobs.evaluation import aligned_phrases
from patentmt.jobs.replacement import Inputs, Replacement
from patentmt.metrics.bleu import Bleu
from patentmt.metrics.recall import recall
from patentmt.progress import log
from patentmt.replace.settings import Thresholds
from patentmt.replace.tuning import LOOSEST, tune
from patentmt.storage.settings import format_settings

_RECALL_WEIGHT = 0.05  # twenty points of recall are worth one of BLEU


def tune_thresholds(inputs: Inputs, reference: Path, output: Path, start: Thresholds, *, use_encoder: bool) -> None:
    job = Replacement(inputs, start, use_encoder=use_encoder, unify=False)
    if not any(row.scores for row in job.phrases.rows):
        raise PatentmtError(
            "has no scores, so there is nothing to tune. Make it with `patentmt smt phrases`.", inputs.smt
        )
    (draft,) = job.drafts()
    _, references = line_for_line([inputs.nmt, reference], [draft.target, read_lines(reference)])
    documents = list(job.replacer.survey(draft.source, draft.target, draft.documents, job.phrases.rows, None, LOOSEST))
    for document in documents:
        job.replacer.add_nmt_losses(document.lines, document.proposals)
    bleu, phrases = Bleu(references, lowercase=True), aligned_phrases(draft.source, references, inputs.model)

    def quality(lines: Sequence[str]) -> float:
        return bleu.score(lines).value + _RECALL_WEIGHT * recall(lines, phrases)

    best = tune(documents, draft.target, quality, start)
    write_lines(output, format_settings("replace", best))
    log.info("Tuned on %s proposed edits.", f"{sum(len(document.proposals) for document in documents):,}")
