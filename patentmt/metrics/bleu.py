"""BLEU and chrF from sacreBLEU, with their signatures, and BLEU's paired bootstrap test."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from patentmt.text.language import is_japanese

RESAMPLES = 1000


@dataclass(frozen=True)
class Score:
    value: float
    signature: str


class Bleu:
    """BLEU against one reference. Each line is scored once, so similar outputs are quick to compare."""

    def __init__(self, reference: Sequence[str], *, lowercase: bool = False) -> None:
        self._reference = reference
        self._metric = BLEU(lowercase=lowercase, tokenize="ja-mecab" if is_japanese(reference) else "13a", force=True)
        self._line_counts = cache(self._count)

    def _count(self, line: str, reference: str) -> list[int]:
        score = self._metric.corpus_score([line], [[reference]])
        return [score.sys_len, score.ref_len, *score.counts, *score.totals]

    def _counts(self, output: Sequence[str]) -> np.ndarray:
        return np.array([self._line_counts(*pair) for pair in zip(output, self._reference, strict=True)])

    def _value(self, counts: np.ndarray) -> float:
        length, reference_length, *ngrams = counts.tolist()
        return float(BLEU.compute_bleu(ngrams[:4], ngrams[4:], length, reference_length, smooth_method="exp").score)

    def score(self, output: Sequence[str]) -> Score:
        return Score(self._value(self._counts(output).sum(axis=0)), str(self._metric.get_signature()))

    def p_value(self, output: Sequence[str], baseline: Sequence[str]) -> float:
        """How likely so large a difference is by chance, by sacreBLEU's paired bootstrap test."""
        from sacrebleu.significance import PairedTest

        systems = [("baseline", baseline), ("output", output)]
        test = PairedTest(systems, {"BLEU": self._metric}, [list(self._reference)], test_type="bs", n_samples=RESAMPLES)
        result: Any = test()[1]["BLEU"][1]
        return 1.0 if list(output) == list(baseline) else float(result.p_value)


def chrf(output: Sequence[str], reference: Sequence[str]) -> Score:
    metric = CHRF()
    return Score(metric.corpus_score(output, [reference]).score, str(metric.get_signature()))
