"""Choose each located term's English: the user's first, then a guarded SMT phrase, then the document's majority."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from patentmt.replace.consistency import Usage, collect_usage, obstacle, owners
from patentmt.replace.guard import Proposal, is_single, phrase_objection
from patentmt.replace.locator import FOUND, LocatedLine, Span
from patentmt.replace.notes import Note, Reason
from patentmt.replace.rewrite import Change, with_head
from patentmt.replace.settings import Thresholds
from patentmt.text.inflection import occurrences, wording
from patentmt.text.normalize import JAPANESE, term_key


@dataclass
class Choices:
    """For one document. A note's line is an index into it, as a change's is."""

    changes: list[Change] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


def _lies_in(span: Span, places: Iterable[tuple[int, int]]) -> bool:
    """Whether the span is only a part of one of the places."""
    return any(start <= span.start and span.end <= end and end - start > len(span.text) for start, end in places)


def _user_terms(index: int, line: LocatedLine, choices: Choices) -> None:
    required = [(located, english) for located in line.terms if (english := located.term.required)]
    present = {english: list(occurrences(english, line.words)) for _, english in required}
    everywhere = [place for places in present.values() for place in places]
    for located, english in required:
        term = located.term
        for span in located.candidates:
            if _lies_in(span, everywhere):
                continue
            if span.confidence >= FOUND and span.is_noun_phrase:
                if not _is_spelt_alike(span.text, english):
                    choices.changes.append(Change(index, span, english, term.text, term.edit_kind))
            elif span.wording != wording(english):
                choices.notes.append(Note(index, term.text, Reason.UNSURE_SPAN, span.text, english))
        if not located.candidates and not present[english]:
            choices.notes.append(Note(index, term.text, Reason.NOT_FOUND, "", english))


def _is_spelt_alike(found: str, english: str) -> bool:
    """The user's spelling counts, down to its hyphens, but not its number, first capital or kind of space."""
    lowered = [" ".join((text[0].lower() + text[1:]).split()) for text in (found, english)]
    return with_head(lowered[0], in_plural=False) == with_head(lowered[1], in_plural=False)


def _unused_phrases(index: int, line: LocatedLine, offered: Container[int], thresholds: Thresholds) -> Iterator[Note]:
    """SMT phrases that the line lacks, and for which no span was even considered."""
    text = line.target.lower()
    for term in line.source.terms:
        phrase = term.phrase
        if phrase and phrase.scores and id(phrase) not in offered and not (phrase.en and phrase.en.lower() in text):
            reason = phrase_objection(phrase, is_single(term, line.source), thresholds) or Reason.NOT_FOUND
            if not term.required:
                yield Note(index, phrase.ja, reason, "", phrase.en)


def _uniform(usage: Usage, english: str, choices: Choices, changed: set[tuple[int, int]]) -> None:
    for found, uses in usage.uses.items():
        for use in uses if found != wording(english) else ():
            if (use.line, use.span.start) in changed:
                continue
            if usage.may_rename(use, english):
                choices.changes.append(Change(use.line, use.span, english, use.term.text, "consistency"))
            else:
                choices.notes.append(Note(use.line, use.term.text, Reason.UNSURE_SPAN, use.span.text, english))


def _side_effects(usage: dict[str, Usage], named: dict[str, set[str]], choices: Choices) -> Iterator[Note]:
    """Where the user's terms give two parts one name, or leave a compound in the old wording."""
    firsts = {term_key(change.ja): change for change in reversed(choices.changes) if change.kind == "glossary"}
    for key, change in firsts.items():
        if others := named[wording(change.term)] - {key}:
            names = ", ".join(sorted(usage[other].text if other in usage else other for other in others))
            yield Note(change.line, change.ja, Reason.SHARED_NAME, names, change.term)
        for compound in (this for other, this in usage.items() if key in other and other not in firsts):
            for found, (use, *_) in compound.uses.items():
                if change.span.wording in found and wording(change.term) not in found and not use.term.required:
                    yield Note(use.line, compound.text, Reason.OLD_COMPOUND, use.span.text, change.term)


def choose(
    lines: Sequence[LocatedLine], offered: Sequence[Proposal], thresholds: Thresholds, *, unify: bool
) -> Choices:
    choices = Choices()
    considered = {id(proposal.phrase) for proposal in offered}
    for index, line in enumerate(lines):
        if line.is_too_long:
            choices.notes.append(Note(index, "", Reason.TOO_LONG))
            continue
        _user_terms(index, line, choices)
        choices.notes += _unused_phrases(index, line, considered, thresholds)
    required = {t.term.key: english for line in lines for t in line.terms if (english := t.term.required)}
    from_smt: dict[str, str] = {}
    for proposal in offered:
        change = proposal.change
        if reason := proposal.objection(thresholds):
            choices.notes.append(Note(change.line, change.ja, reason, change.span.text, change.term))
        elif term_key(change.ja) not in required:
            choices.changes.append(change)
            from_smt.setdefault(term_key(change.ja), change.term)
    usage = collect_usage(lines)
    named = owners(usage, ((key, wording(english)) for key, english in (from_smt | required).items()))
    choices.notes += list(_side_effects(usage, named, choices))
    changed = {(change.line, change.span.start) for change in choices.changes}
    for key, this in usage.items() if unify else ():
        if key in required or len(this.uses) == 1 or not JAPANESE.search(key):
            continue
        if key in from_smt:
            if not this.has_two_senses and named[wording(from_smt[key])] == {key}:
                _uniform(this, from_smt[key], choices, changed)
        elif reason := obstacle(key, this, named):
            for found, (use, *_) in this.uses.items():
                if found != this.commonest:
                    usual = this.dictionary_form(this.commonest)
                    choices.notes.append(Note(use.line, this.text, reason, use.span.text, usual))
        else:
            _uniform(this, this.dictionary_form(this.commonest), choices, changed)
    return choices
