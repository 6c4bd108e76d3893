"""The span locator: where each Japanese term of a document stands in its English translation."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from patentmt.corpus.settings import MAX_TOKENS
from patentmt.corpus.workers import one_blas_thread
from patentmt.formats.links import Link
from patentmt.formats.phrases import Phrase
from patentmt.replace.encoder import Encoder, is_fetched
from patentmt.replace.lattice import LineEvidence, probabilities, shipped_scorers
from patentmt.replace.terms import Glossary, Term, line_terms
from patentmt.text.english import Word, tokenize
from patentmt.text.inflection import wording
from patentmt.text.japanese import Morpheme, analyze
from patentmt.text.wordclass import is_noun_phrase

if TYPE_CHECKING:
    from patentmt.align.model import Aligner

FOUND = 0.6  # the confidence from which a span counts as the term's translation
SURE = 0.9
LEAST = 0.1  # spans below it are not reported at all

_DOUBT = 0.2
_KNOWN_WORDINGS = 8  # for each term
_ALIGNER_BATCH = 512
_TRUST_IN_LINKS = 0.8

_Known = defaultdict[str, dict[str, str]]  # term key -> wording -> a spelling of it


@dataclass(frozen=True, slots=True)
class Span:
    start: int  # character offsets into the English line
    end: int
    text: str
    confidence: float
    support: float  # from 0 to 1: how well dictionaries and the trained model vouch for these words
    is_noun_phrase: bool = True  # false where the term became a verb, an adjective or an adverb

    @property
    def wording(self) -> str:
        return wording(self.text)


@dataclass(frozen=True, slots=True)
class LocatedTerm:
    term: Term
    candidates: list[Span]  # in the line's order; no two in one line overlap
    presence: float  # the expected number of its translations in the line, however unsure their edges are

    @property
    def spans(self) -> list[Span]:
        return [span for span in self.candidates if span.confidence >= FOUND]

    @property
    def in_doubt(self) -> bool:
        return not self.spans or any(_DOUBT < span.confidence < SURE for span in self.candidates)


@dataclass(frozen=True, slots=True)
class SourceLine:
    text: str
    morphemes: list[Morpheme]
    terms: list[Term]


@dataclass(frozen=True, slots=True)
class Evidence:
    """How well each content morpheme, verbs included, goes with each English word: morphemes x words, in float16."""

    morphemes: list[Morpheme]
    lexical: np.ndarray
    similarities: np.ndarray | None  # None where the encoder did not run

    def rows(self, start: int, end: int) -> range:
        """The morphemes within these offsets."""
        first = bisect_right(self.morphemes, start, key=lambda morpheme: morpheme.end)
        return range(first, bisect_left(self.morphemes, end, key=lambda morpheme: morpheme.start))


@dataclass
class LocatedLine:
    source: SourceLine
    target: str
    links: Sequence[Link] | None = None  # given from outside, in place of the aligner's
    terms: list[LocatedTerm] = field(default_factory=list)  # one for each of `source.terms`, once it is located
    evidence: Evidence | None = None

    @cached_property
    def words(self) -> list[Word]:
        return tokenize(self.target)

    @property
    def is_too_long(self) -> bool:
        """The evidence of a line is a matrix, so there must be a limit. Real claims stay far below it."""
        return len(self.source.morphemes) > MAX_TOKENS or (len(self.target) > MAX_TOKENS < len(self.words))


def read_source(line: str, glossary: Glossary, rows: Sequence[Phrase] = ()) -> SourceLine:
    morphemes = analyze(line)
    return SourceLine(line, morphemes, line_terms(line, morphemes, glossary, rows))


class Locator:
    """Scores whole English noun phrases against each term, on cheap evidence first.

    The encoder reads a line only if cheap evidence leaves one of its terms in doubt. A wording that
    is sure in one line counts as a dictionary entry for the rest of its document.
    """

    def __init__(self, *, use_encoder: bool = True, aligner: "Aligner | None" = None) -> None:
        self._use_encoder = use_encoder
        self._aligner = aligner

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder()

    def warm_up(self) -> None:
        """Start loading the encoder, where it is likely to be needed. Nothing is downloaded for that."""
        if self._use_encoder and is_fetched():
            _ = self._encoder

    def locate(self, sources: Sequence[SourceLine], targets: Sequence[str]) -> list[LocatedLine]:
        """Locate every term of one document."""
        lines = [LocatedLine(source, target) for source, target in zip(sources, targets, strict=True)]
        self.fill([lines])
        return lines

    @one_blas_thread()
    def fill(
        self,
        documents: Sequence[Sequence[LocatedLine]],
        worth_encoding: Callable[[LocatedTerm, bool], bool] = lambda term, is_known: True,
        advance: Callable[[int], None] = lambda lines: None,
    ) -> None:
        """Locate the terms of these lines, in place.

        `worth_encoding` is asked of each term in doubt, and told whether its document has a sure wording for it yet.
        """
        documents = [
            [line for line in lines if line.source.terms and line.words and not line.is_too_long] for lines in documents
        ]
        posteriors = self._posteriors([line for lines in documents for line in lines if line.links is None])
        for lines in documents:
            known: _Known = defaultdict(dict)
            doubtful = []
            for line in lines:
                aligned = next(posteriors) if line.links is None else _as_matrix(line, line.links)
                evidence = LineEvidence(line.source.morphemes, line.words, line.source.terms, aligned)
                _score(line, evidence, known)
                if self._use_encoder and any(
                    worth_encoding(t, bool(known[t.term.key])) for t in line.terms if t.in_doubt
                ):
                    pair = line.source.text, evidence.morphemes, line.target, line.words
                    evidence.similarities = self._encoder.similarities(*pair)
                    _score(line, evidence, known)
                if unsure := {t.term.key: len(known[t.term.key]) for t in line.terms if t.in_doubt}:
                    doubtful.append((line, evidence, unsure))
                _learn(line, known)
                advance(1)
            for line, evidence, unsure in doubtful:
                if any(len(known[key]) > count for key, count in unsure.items()):
                    _score(line, evidence, known)

    def _posteriors(self, lines: Sequence[LocatedLine]) -> Iterator[np.ndarray | None]:
        for start in range(0, len(lines), _ALIGNER_BATCH):
            pairs = [(line.source.morphemes, line.words) for line in lines[start : start + _ALIGNER_BATCH]]
            yield from self._aligner.posteriors(pairs) if self._aligner else [None] * len(pairs)


def _learn(line: LocatedLine, known: _Known) -> None:
    for located in line.terms:
        for span in located.candidates:
            if span.confidence >= SURE and len(known[located.term.key]) < _KNOWN_WORDINGS:
                known[located.term.key].setdefault(span.wording, span.text)


def _as_matrix(line: LocatedLine, links: Sequence[Link]) -> np.ndarray:
    matrix = np.zeros((len(line.source.morphemes), len(line.words)), np.float32)
    for link in links:
        matrix[link] = _TRUST_IN_LINKS
    return matrix


def _score(line: LocatedLine, evidence: LineEvidence, known: _Known) -> None:
    terms = line.source.terms
    lattice = evidence.lattice({term.key: [term.required or "", *known[term.key].values()] for term in terms})
    chances = probabilities(lattice, shipped_scorers()["lexical" if evidence.similarities is None else "encoder"])
    presence = np.bincount(lattice.spans[:, 2], chances, len(terms)).tolist()
    rows = np.flatnonzero(chances >= LEAST)
    ranked = sorted(
        zip(chances[rows].tolist(), lattice.spans[rows].tolist(), lattice.support[rows].tolist(), strict=True)
    )
    candidates: list[list[Span]] = [[] for _ in terms]
    taken: set[int] = set()
    for chance, (first, stop, term), support in reversed(ranked):
        if taken.isdisjoint(range(first, stop)):
            taken.update(range(first, stop))
            start, end = line.words[first].start, line.words[stop - 1].end
            is_noun = is_noun_phrase(evidence.classes, line.words, first, stop)
            candidates[term].append(Span(start, end, line.target[start:end], min(chance, 1.0), support, is_noun))
    line.terms = [
        LocatedTerm(term, sorted(spans, key=lambda span: span.start), expected)
        for term, spans, expected in zip(terms, candidates, presence, strict=True)
    ]
    similarities = None if evidence.similarities is None else evidence.similarities.astype(np.float16)
    line.evidence = Evidence(evidence.morphemes, evidence.lexical.matrix.astype(np.float16), similarities)
