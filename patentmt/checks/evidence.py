"""What the locator's evidence says of a stretch of Japanese and some English words."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from patentmt.checks.finding import Offsets
from patentmt.checks.line import Line
from patentmt.replace.locator import Evidence, Span
from patentmt.replace.terms import Term

_WHOLE, _LEAD = 0.8, 0.05


def _weights(evidence: Evidence, rows: range) -> np.ndarray:
    """Of a name's morphemes, adding up to 1. A single character says less than a word."""
    weights = np.array([min(len(evidence.morphemes[row].text), 2) for row in rows], np.float32)
    return weights / max(weights.sum(), 1)


def fit(line: Line, offsets: Offsets, words: Sequence[int]) -> float:
    """From 0 to 1: how much of the Japanese the dictionaries find in the words."""
    if (evidence := line.located.evidence) is None:
        return 0.0
    rows = evidence.rows(*offsets)
    return float(_weights(evidence, rows) @ evidence.lexical[rows.start : rows.stop, words].max(axis=1, initial=0))


def words_of(line: Line, span: Span) -> range:
    words = line.located.words
    return range(*(bisect_left(words, edge, key=lambda word: word.start) for edge in (span.start, span.end)))


def misplaced_spans(line: Line) -> dict[Span, Term]:
    """The spans whose words go better with another term than the locator's, where that one lacks a translation."""
    evidence, terms = line.located.evidence, line.located.terms
    spans = [(index, span) for index, located in enumerate(terms) for span in located.candidates]
    if evidence is None or not spans:
        return {}
    by_span = np.stack([evidence.lexical[:, words_of(line, span)].max(axis=1) for _, span in spans], axis=1)
    firsts = (evidence.rows(t.term.mentions[0].start, t.term.mentions[0].end) for t in terms)
    fits = np.stack([_weights(evidence, rows) @ by_span[rows] for rows in firsts])
    lacking = np.array([len(located.spans) < len(located.term.mentions) for located in terms])
    found = {}
    for (owner, span), column in zip(spans, fits.T, strict=True):
        rivals = np.flatnonzero(lacking & (column > max(column[owner] + _LEAD, _WHOLE)))
        # A term that is part of the owner's name always fits its words.
        if rival := next((terms[n].term for n in rivals if terms[n].term.key not in terms[owner].term.key), None):
            found[span] = rival
    return found
