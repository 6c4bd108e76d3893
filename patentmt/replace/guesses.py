"""Guess where a weak engine garbled a term: at a noun phrase that nothing in the source accounts for.

Such a span has a confidence below any that the locator reports, so only tuned thresholds ever accept it.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

import numpy as np

from patentmt.replace.locator import LEAST, Evidence, LocatedLine, Span
from patentmt.replace.terms import Term
from patentmt.text.inflection import stem
from patentmt.text.wordclass import WordClass, classify

_ACCOUNTED_FOR = 0.85  # lexical evidence
_NEAR = 4.0  # words


def _rows(term: Term, evidence: Evidence) -> list[int]:
    mention = term.mentions[0]
    return list(evidence.rows(mention.start, mention.end))


def _stray_phrases(line: LocatedLine, lexical: np.ndarray, kept: Sequence[tuple[int, int]]) -> Iterator[range]:
    """Runs of words that end in a noun, and that the source lacks or has fewer of."""
    classes = classify(line.words)
    sources = (lexical >= _ACCOUNTED_FOR).sum(axis=0).tolist()
    seen: Counter[str] = Counter()
    run: list[int] = []
    for index, word in enumerate([*line.words, None]):
        is_stray = False
        if word and classes[index] >= WordClass.ADJECTIVE:
            seen[stem(word.text)] += 1
            is_free = not any(start < word.end and word.start < end for start, end in kept)
            is_stray = is_free and seen[stem(word.text)] > sources[index]
        if is_stray or (word and run and classes[index] == WordClass.HYPHEN):
            run.append(index)
            continue
        while run and classes[run[-1]] <= WordClass.ADJECTIVE:
            run.pop()
        if run and _is_in_noun_position(classes, run, line.words[run[0]].text):
            yield range(run[0], run[-1] + 1)
        run = []


def _is_in_noun_position(classes: Sequence[WordClass], run: Sequence[int], text: str) -> bool:
    """A lone plain word may be a verb, or part of a set phrase such as "in addition"."""
    before = classes[run[0] - 1] if run[0] else WordClass.PUNCTUATION
    if len(run) > 1 or not text.islower():
        return True
    return before not in (WordClass.CLAUSE, WordClass.ADVERB, WordClass.PREPOSITION)


def _fit(term: Term, english: str, old: str, words: range, evidence: Evidence) -> float:
    """From 0 to 1: by evidence, spelling, capitals, length, and nearness to the words for the term's neighbours."""
    rows = _rows(term, evidence)
    neighbours = [row for row in (rows[0] - 1, rows[-1] + 1) if 0 <= row < len(evidence.morphemes)]
    anchors = np.flatnonzero((evidence.lexical[neighbours] >= _ACCOUNTED_FOR).any(axis=0))
    distance = np.abs(anchors - (words.start + words.stop - 1) / 2).min(initial=100)
    return (
        0.2 * float(evidence.lexical[rows, words.start : words.stop].max())
        + 0.2 * SequenceMatcher(None, old.lower(), english.lower()).ratio()
        + 0.15 * (old[0].isupper() == english[0].isupper())
        + 0.15 * math.exp(-distance / _NEAR)
        + 0.1 * min(english.count(" "), 3)  # a long term is the likelier to be garbled, and the greater loss
    )


def guess_spans(
    line: LocatedLine, missing: Sequence[tuple[Term, str]], kept: Sequence[tuple[int, int]]
) -> Iterator[tuple[Term, Span]]:
    """Pair missing terms, given with their English, with stray phrases outside `kept`, best fit first."""
    if not missing or line.evidence is None:
        return
    fits = []
    # A word that only a missing term accounts for is what is left of that term.
    lexical = np.delete(line.evidence.lexical, [row for term, _ in missing for row in _rows(term, line.evidence)], 0)
    for words in _stray_phrases(line, lexical, kept):
        start, end = line.words[words.start].start, line.words[words.stop - 1].end
        for number, (term, english) in enumerate(missing):
            fits.append((_fit(term, english, line.target[start:end], words, line.evidence), number, start, end))
    placed, filled = set(), set()
    for fit, number, start, end in sorted(fits, reverse=True):
        if number not in placed and start not in filled:
            placed.add(number)
            filled.add(start)
            yield missing[number][0], Span(start, end, line.target[start:end], LEAST * fit, 0.0)
