"""The wordings of each term across a document, and whether they may be made one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from patentmt.replace.locator import FOUND, SURE, LocatedLine, Span
from patentmt.replace.notes import Reason
from patentmt.replace.rewrite import starts_sentence, with_head
from patentmt.replace.terms import Term
from patentmt.text.dictionary import count_senses
from patentmt.text.english import TOKEN
from patentmt.text.inflection import is_name, stems, wording
from patentmt.text.wordclass import WordClass, class_of, is_common_word

_DIGITS = re.compile(r"\d+")
_LITERAL = 0.5  # support
_BACK_REFERENCES = ("前記", "該", "上記")


@dataclass(frozen=True, slots=True)
class Use:
    line: int  # index in its document
    term: Term
    span: Span
    opens_sentence: bool
    is_modifier: bool  # it stands before a noun or a hyphen, where the wording may rightly differ


@dataclass
class Usage:
    """How one term is translated in one document."""

    text: str
    uses: dict[str, list[Use]] = field(default_factory=dict)  # by wording, in order of first use
    is_part: bool = False  # it carries a reference sign or 前記 somewhere, so it names one thing

    @property
    def count(self) -> int:
        return sum(map(len, self.uses.values()))

    @property
    def commonest(self) -> str:
        return max(self.uses, key=lambda key: len(self.uses[key]))

    @property
    def has_majority(self) -> bool:
        return 2 * len(self.uses[self.commonest]) > self.count

    def dictionary_form(self, key: str) -> str:
        """The usual spelling of a wording: singular, and without the capital of a sentence's start."""
        uses = [use for use in self.uses[key] if not use.opens_sentence] or self.uses[key]
        texts = (use.span.text for use in uses)
        forms = Counter(text if is_name(text) else with_head(text, in_plural=False) for text in texts)
        form = forms.most_common(1)[0][0]
        first, *rest = TOKEN.findall(form)
        is_plain = first.istitle() and is_common_word(first) and not any(word[0].isupper() for word in rest)
        return form[0].lower() + form[1:] if is_plain and uses[0].opens_sentence else form

    @property
    def has_two_senses(self) -> bool:
        """Whether the wordings go with different reference signs, or a plain word has unrelated translations."""
        signs = [
            {sign for use in uses for mention in use.term.mentions for sign in mention.signs}
            for uses in self.uses.values()
        ]
        if all(signs) and not set.intersection(*signs) and not self._share_a_word():
            return True
        return not self.is_part and count_senses(self.text) > 1

    def may_rename(self, use: Use, english: str) -> bool:
        """Whether one use can safely take the term's usual wording."""
        if use.span.confidence < SURE or use.is_modifier or _DIGITS.findall(english) != _DIGITS.findall(use.span.text):
            return False
        if self.is_part:  # a short form that drops the term's head noun is no better for being commoner
            return not (use.span.wording.startswith(wording(english)) and use.span.support > _LITERAL)
        # Outside the parts of an invention, variety is often meant: a name's short form, or a freer rendering.
        usual = self.uses.get(wording(english), [])
        is_nested = use.span.wording in wording(english) or wording(english) in use.span.wording
        is_literal = all(other.span.support >= _LITERAL and other.span.confidence >= SURE for other in usual[:1])
        return is_literal and not is_nested and not any(word.istitle() for word in TOKEN.findall(english))

    def _share_a_word(self) -> bool:
        return bool(set.intersection(*(set(stems(TOKEN.findall(uses[0].span.text))) for uses in self.uses.values())))


def names_a_part(term: Term, line: str) -> bool:
    return any(m.signs or m.ordinal or line.endswith(_BACK_REFERENCES, 0, m.start) for m in term.mentions)


def _is_modifier(span: Span, line: str) -> bool:
    following = TOKEN.search(line, span.end)
    return following is not None and (following[0] == "-" or class_of(following[0]) >= WordClass.PLURAL)


def collect_usage(lines: Sequence[LocatedLine], least: float = FOUND) -> dict[str, Usage]:
    """By term key. Terms that were never located are left out."""
    usage: dict[str, Usage] = {}
    for index, line in enumerate(lines):
        for located in line.terms:
            term = located.term
            this = usage.setdefault(term.key, Usage(term.text))
            this.is_part |= names_a_part(term, line.source.text)
            for span in located.candidates:
                if span.confidence >= least and span.is_noun_phrase:
                    use = Use(
                        index, term, span, starts_sentence(line.target, span.start), _is_modifier(span, line.target)
                    )
                    this.uses.setdefault(span.wording, []).append(use)
    return {key: this for key, this in usage.items() if this.uses}


def owners(usage: Mapping[str, Usage], chosen: Iterable[tuple[str, str]] = ()) -> dict[str, set[str]]:
    """For each wording, the keys of the terms that have it. A (key, wording) in `chosen` overrides a term's own."""
    named: defaultdict[str, set[str]] = defaultdict(set)
    overridden = set()
    for key, name in chosen:
        named[name].add(key)
        overridden.add(key)
    for key in usage.keys() - overridden:
        for name in usage[key].uses:
            named[name].add(key)
    return named


def obstacle(key: str, usage: Usage, named: Mapping[str, set[str]]) -> Reason | None:
    """Why a term with several wordings may not be given its commonest everywhere."""
    if not usage.has_majority:
        return Reason.TIE
    if usage.has_two_senses:
        return Reason.TWO_SENSES
    return Reason.NAME_TAKEN if named.get(usage.commonest, set()) - {key} else None
