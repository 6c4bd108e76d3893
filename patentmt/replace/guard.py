"""The guard: whether an SMT phrase is a sure gain over the engine's wording."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from patentmt.formats.phrases import Phrase
from patentmt.replace.guesses import guess_spans
from patentmt.replace.locator import FOUND, SURE, LocatedLine, LocatedTerm, SourceLine, Span
from patentmt.replace.notes import Reason
from patentmt.replace.rewrite import Change, with_head
from patentmt.replace.settings import Thresholds
from patentmt.replace.terms import Term
from patentmt.text.inflection import is_name, occurrences, wording
from patentmt.text.normalize import JAPANESE


@dataclass(slots=True)
class Proposal:
    """An SMT phrase for one located span, with all that the guard weighs."""

    change: Change
    phrase: Phrase
    is_single: bool
    nmt_loss: float = 0.0

    def objection(self, thresholds: Thresholds) -> Reason | None:
        span, scores = self.change.span, self.phrase.scores
        assert scores
        if reason := phrase_objection(self.phrase, self.is_single, thresholds):
            return reason
        if span.confidence < thresholds.confidence:
            return Reason.UNSURE_SPAN
        seen = sum(count for en, count in scores.alternatives.items() if wording(en) == span.wording)
        if seen > thresholds.known_share * scores.count or span.support > thresholds.support:
            return Reason.KNOWN_WORDING
        return Reason.NMT_DISAGREES if self.nmt_loss > thresholds.nmt_loss else None


def is_single(term: Term, line: SourceLine) -> bool:
    mention = term.mentions[0]
    return any(morpheme.start == mention.start and morpheme.end == mention.end for morpheme in line.morphemes)


def phrase_objection(phrase: Phrase, single: bool, thresholds: Thresholds) -> Reason | None:
    """What speaks against a scored phrase wherever its span may be."""
    scores = phrase.scores
    assert scores
    if not phrase.en or JAPANESE.search(phrase.en):
        return Reason.NO_TRANSLATION
    if scores.origin != "table":
        is_strong = scores.probability >= thresholds.composed_probability
    else:
        least = thresholds.single_probability if single else thresholds.probability
        is_strong = scores.probability >= least and scores.count >= thresholds.count
    return None if is_strong else Reason.WEAK_PHRASE


def proposals(lines: Sequence[LocatedLine], *, guess: bool) -> Iterator[Proposal]:
    """Every span that an SMT phrase might replace, before any threshold."""
    for index, line in enumerate(lines):
        offered: list[tuple[Term, Span]] = []
        missing: list[tuple[Term, str]] = []
        kept: list[tuple[int, int]] = []
        for located in line.terms:
            term = located.term
            english = term.phrase.en if term.phrase and term.phrase.scores and not term.required else ""
            present = list(occurrences(english, line.words))
            spans = _open_spans(located, present) if english else []
            offered += ((term, span) for span in spans)
            kept += present
            kept += ((span.start, span.end) for span in (spans if english else located.spans))
            if english and not present and not spans:
                missing.append((term, english))
        for term, span in [*offered, *(guess_spans(line, missing, kept) if guess else ())]:
            assert term.phrase
            # The number of an unsure span says nothing about the term, and a name has none.
            english = term.phrase.en
            takes_number = span.confidence >= FOUND and not is_name(english)
            english = with_head(english, in_plural=False) if takes_number else english
            change = Change(index, span, english, term.phrase.ja, "smt", takes_number)
            yield Proposal(change, term.phrase, is_single(term, line.source))


def _open_spans(located: LocatedTerm, present: Sequence[tuple[int, int]]) -> list[Span]:
    """A term's spans in another wording. Unsure ones only fill in for mentions that the line still lacks."""
    others = [s for s in located.candidates if not any(s.start < end and start < s.end for start, end in present)]
    others = sorted((span for span in others if span.is_noun_phrase), key=lambda span: -span.confidence)
    lacking = len(located.term.mentions) - len(present)
    return [span for rank, span in enumerate(others) if rank < lacking or span.confidence >= SURE]
