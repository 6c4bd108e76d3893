"""Which Japanese words of a line have a translation.

A term that the locator did not find may be translated freely, and one that it found weakly may
have borrowed another's words. So all terms and other content morphemes compete for each English
word, by a softmax over their evidence, and what wins next to nothing is lost.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from patentmt.checks.evidence import fit, misplaced_spans, words_of
from patentmt.checks.line import Line, Mention
from patentmt.checks.words import LIGHT_NOUNS, LIGHT_VERBS, STOCK_STEMS
from patentmt.replace.lexical import LexicalEvidence
from patentmt.replace.locator import SURE, Evidence, LocatedTerm
from patentmt.text.inflection import stem
from patentmt.text.japanese import Morpheme
from patentmt.text.normalize import JAPANESE
from patentmt.text.numbers import Weight
from patentmt.text.wordclass import WordClass

_TAKEN = 0.5  # the confidence from which a span's words count as its term's
_KNOWN = 0.45  # evidence from the dictionaries
# A word's score for a term or morpheme: its dictionary evidence, cosine and span confidence by these weights.
_LEXICAL, _COSINE, _SPAN = 2.0, 12.0, 3.0
_NO_SOURCE, _NO_SOURCE_IF_STOCK = 1.5, 3.5  # its score for translating nothing
# A term is lost if the locator's expected count and its share of the words add up to less, each being at most 1.
_LOST, _LOST_IF_ABSTRACT, _LOST_IF_SIGN_IS = 0.85, 0.3, 1.5
_POSSIBLE = 0.08  # the cosine from which a noun that nothing explains may be a free translation
_FORMAL = ("前記", "該", "当該", "上記", "第", "こと", "する", "れる", "られる", "せる", "いる")
_DATE = re.compile("^(?:昭和|平成|令和)")
_LINKS = ("の", "-", "−", "・", "/", "対", "数", "用", "")
_VERB_CLAUSE = re.compile("[、,][一-鿿]{2}(?:(?:し|され|させ)て?[、,]|(?:する|した|される|させる)[。.])")
_BARE_HEADS = ("幅", "径", "量", "値", "装置", "方法", "システム")
_ABSTRACT_HEADS = ("方法", "方向", "工程", "状態", "形状", "さ")
_AS_VERB = ("す", "し", "さ", "可能", "自在")


def _is_predicate(morpheme: Morpheme) -> bool:
    """A verb or adjective, or a noun that serves as one, with a meaning of its own."""
    if morpheme.base in LIGHT_VERBS or morpheme.text in LIGHT_NOUNS or morpheme.text in ("装置", "機構", "手段"):
        return False
    return morpheme.subpos in ("サ変接続", "形容動詞語幹") or (
        morpheme.pos in ("動詞", "形容詞") and morpheme.subpos == "自立"
    )


class Accounts:
    def __init__(self, line: Line, evidence: Evidence, others: Sequence[Line]) -> None:
        """`others` are the other lines of its claim, over which English spreads the parts in another order."""
        self.line, self.evidence, self._others = line, evidence, others
        self._lexical = evidence.lexical.astype(np.float32)
        self._cosines = None if evidence.similarities is None else evidence.similarities.astype(np.float32)
        self._keys = [stem(word.text) for word in line.located.words]
        self._rows = {
            term.key: [row for m in term.mentions for row in evidence.rows(m.start, m.end)]
            for term in line.located.source.terms
        }
        in_terms = {row for rows in self._rows.values() for row in rows}
        self._loose = [n for n, m in enumerate(evidence.morphemes) if n not in in_terms and m.base not in _FORMAL]
        self.predicates = [row for row in self._loose if _is_predicate(evidence.morphemes[row])]

    def _scores(self, rows: Sequence[int]) -> np.ndarray:
        scores = _LEXICAL * self._lexical[rows].max(axis=0, initial=0)
        if self._cosines is not None and rows:
            scores += _COSINE * (self._cosines[rows].max(axis=0) + self._cosines[rows].mean(axis=0)) / 2
        return scores

    @cached_property
    def _shares(self) -> np.ndarray:
        """Rivals x words: the chance that a word translates each term, each loose morpheme, or (last) nothing."""
        line = self.line
        scores = [self._scores(self._rows[located.term.key]) for located in line.located.terms]
        for own, located in zip(scores, line.located.terms, strict=True):
            for span in located.candidates:
                own[words_of(line, span)] += _SPAN * span.confidence
        nothing = np.array([_NO_SOURCE_IF_STOCK if key in STOCK_STEMS else _NO_SOURCE for key in self._keys])
        odds = np.exp(np.stack([*scores, *(self._scores([row]) for row in self._loose), nothing]))
        words = zip(line.located.words, line.classes, strict=True)
        counts = [kind >= WordClass.ORDINAL and not line.is_label(word) for word, kind in words]
        return odds / odds.sum(axis=0) * counts

    def _is_noun(self, word: int) -> bool:
        classes = self.line.classes
        follows_article = word > 0 and classes[word - 1] in (WordClass.DETERMINER, WordClass.OF, WordClass.PREPOSITION)
        return classes[word] >= WordClass.PLURAL or (classes[word] >= WordClass.NOUN_IN_ING and follows_article)

    @cached_property
    def _untaken(self) -> list[int]:
        """The content words in no term's span and no measure."""
        line = self.line
        taken = {n for _, span in line.spans(_TAKEN) for n in words_of(line, span)}
        measures = {offset for number in line.numbers[1] if number.unit for offset in range(number.start, number.end)}
        return [
            n
            for n, word in enumerate(line.located.words)
            if line.classes[n] > WordClass.NUMBER
            and n not in taken
            and word.start not in measures
            and not line.is_label(word)
        ]

    @cached_property
    def _orphans(self) -> list[int]:
        """The untaken words that nothing in the Japanese explains."""
        explained = self._lexical.max(axis=0, initial=0) >= 0.6
        if self._cosines is not None:
            explained |= self._cosines.max(axis=0, initial=0) >= 0.3
        return [n for n in self._untaken if not explained[n] and self._keys[n] not in STOCK_STEMS]

    @cached_property
    def _orphan_nouns(self) -> list[int]:
        return [word for word in self._orphans if self._is_noun(word)]

    def _may_be(self, rows: Sequence[int], words: Sequence[int]) -> bool:
        """Whether one of the words is at all like the morphemes. Without the encoder, any word might be."""
        if self._cosines is None:
            return bool(words)
        return bool(self._cosines[np.ix_(rows, words)].mean(axis=0).max(initial=0) >= _POSSIBLE)

    @cached_property
    def _elsewhere(self) -> np.ndarray:
        found = np.zeros(len(self.evidence.morphemes), np.float32)
        for other in self._others:
            lexical = LexicalEvidence(self.evidence.morphemes, other.located.words, other.classes)
            found = np.maximum(found, lexical.matrix.max(axis=1, initial=0))
        return found

    def is_verb_rendered(self, row: int) -> bool:
        share = self._shares[len(self.line.located.terms) + self._loose.index(row)].sum()
        is_known = self._lexical[row, self._untaken].max(initial=0) >= 0.8 or self._elsewhere[row] >= _KNOWN
        return bool(share >= 0.5 or is_known or self._may_be([row], self._orphans))

    def is_action_lost(self, row: int) -> bool:
        """Verbs are translated freely, so one counts as lost only if it is a clause by itself and no word is left."""
        verb = self.evidence.morphemes[row]
        is_clause = verb.subpos == "サ変接続" and _VERB_CLAUSE.match(self.line.source, max(0, verb.start - 1))
        return bool(is_clause) and not self._orphans and not self.is_verb_rendered(row)

    @cached_property
    def _in_figures(self) -> set[int]:
        """The offsets of numbers and claim references, which other checks compare."""
        places = [(reference.start, reference.end) for reference in self.line.references[0]]
        places += [(number.start, number.end) for number in self.line.numbers[0] if number.weight == Weight.FIRM]
        return {offset for place in places for offset in range(*place)}

    def is_weighty(self, mention: Mention) -> bool:
        """Whether a translation cannot do without this term."""
        text, end = mention.phrase.text, mention.phrase.end
        if mention.phrase.signs or mention.points_back or mention.term.required:
            return True
        if not self._in_figures.isdisjoint(range(*mention.offsets)) or _DATE.search(text):
            return False
        if self.line.source.startswith("数", end):  # 炭素数 is "C1-C6"
            return False
        if len(text) == 1:  # 弁 and 蓋 are things, but most single characters are part of an idiom
            return (
                self.line.source.startswith(("と", "は", "が", "を", "及び", "および"), end)
                and text not in "点際旨物者事間時"
            )
        return text not in LIGHT_NOUNS and bool(JAPANESE.search(text) or len(text) > 2)

    def _is_abstract(self, mentions: Sequence[Mention]) -> bool:
        """The name of an action, a state or a way is often a verb or an adverb in English, or merged with another."""
        text = mentions[0].phrase.text
        if any(mention.points_back or mention.phrase.signs for mention in mentions):
            return False
        last = self.evidence.morphemes[self._rows[mentions[0].term.key][-1]]
        is_action = _is_predicate(last) or any(text + ending in self.line.source for ending in _AS_VERB)
        return is_action or last.text in _ABSTRACT_HEADS or last.subpos == "副詞可能"

    def _is_short_form(self, mention: Mention) -> bool:
        """The 前記検知部 for a 接続検知部, which English may call by its full name."""
        key = mention.term.key.removeprefix("両")
        is_anaphor = mention.points_back or key in _BARE_HEADS or len(self.evidence.rows(*mention.offsets)) > 2
        return is_anaphor and any(
            other.spans and other.term.key.endswith(key) and other.term is not mention.term
            for other in self.line.located.terms
        )

    def _is_absorbed(self, mention: Mention) -> bool:
        """Whether English has made one name of it and the term after it: 炭素－炭素結合, "carbon-carbon bond"."""
        line = self.line
        following = next((other for other in line.mentions if other.phrase.start >= mention.phrase.end), None)
        if following is None or line.source[mention.phrase.end : following.phrase.start] not in _LINKS:
            return False
        spans = (span for term, span in line.spans(_TAKEN) if term is following.term)
        return any(fit(line, mention.offsets, words_of(line, span)) >= 0.8 for span in spans)

    def _is_lost(self, index: int, located: LocatedTerm) -> bool:
        line, rows = self.line, self._rows[located.term.key]
        mentions = line.mentions_of[located.term.key]
        if not rows or line.source[slice(*mentions[0].offsets)].lower() in line.target.lower():
            return False
        if (
            self._elsewhere[rows].mean() >= _KNOWN
            or self._is_short_form(mentions[0])
            or self._is_absorbed(mentions[0])
            or self._lent[located.term.key]
        ):
            return False
        share = self._shares[index].sum() / min(len(rows) / len(mentions), 3)
        weight = min(located.presence, 1) + min(share, 1)
        signs = [sign for mention in mentions for sign in mention.phrase.signs]
        if signs and not any(sign in line.target for sign in signs):
            return bool(
                weight < _LOST_IF_SIGN_IS
                and not any(span.support >= _KNOWN for span in located.spans)
                and not self._may_be(rows, self._orphan_nouns)
            )
        if self._is_abstract(mentions):
            is_known = fit(line, mentions[0].offsets, range(len(self._keys))) >= 0.8
            return bool(weight < _LOST_IF_ABSTRACT and not is_known and not self._may_be(rows, self._orphans))
        if self._cosines is None and fit(line, mentions[0].offsets, self._untaken) >= _KNOWN:
            return False
        return bool(weight < _LOST and not self._may_be(rows, self._orphan_nouns))

    @cached_property
    def _lent(self) -> Counter[str]:
        """By term key, the translations that the locator gave to another term, which has others of its own."""
        wrong = misplaced_spans(self.line)
        spans = (span for located in self.line.located.terms if len(located.spans) > 1 for span in located.spans)
        return Counter(wrong[span].key for span in spans if span in wrong)

    def _count(self, located: LocatedTerm) -> int:
        """How often the English has a term: as the locator found it, or by its last word alone."""
        if (count := max(len(located.candidates), round(located.presence), 1)) >= len(located.term.mentions):
            return count
        places = [words_of(self.line, span) for span in located.candidates]
        own, heads = {n for words in places for n in words}, {self._keys[words[-1]] for words in places}
        bare = sum(self._keys[n] in heads and n not in own and self._is_noun(n) for n in self._untaken)
        return count + bare + self._lent[located.term.key]

    @cached_property
    def shortfall(self) -> dict[str, int]:
        """By term key, how many of its mentions have no translation."""
        found = {}
        for index, located in enumerate(self.line.located.terms):
            mentions = len(located.term.mentions)
            is_sure = any(span.confidence >= SURE and span.support >= _KNOWN for span in located.candidates)
            if is_sure or not self._is_lost(index, located):
                found[located.term.key] = max(0, mentions - self._count(located)) if located.spans else 0
            else:
                found[located.term.key] = mentions
        return found
