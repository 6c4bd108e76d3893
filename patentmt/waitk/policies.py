"""When the next target token may be written. A policy sees only the source that has been read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from patentmt.nmt.vocabulary import Vocabulary
from patentmt.text.english import tokenize
from patentmt.text.japanese import analyze
from patentmt.text.wordclass import WordClass, classify

_CONTEXT_TOKENS = 8  # that are tagged, so that a decision costs the same anywhere in a sentence
_LONGEST_HOLD = 8  # tokens, after which a phrase no longer holds the output back


class Policy(Protocol):
    def may_write(self, source: Sequence[int], written: int) -> bool:
        """Asked only before the end of the source; after it, everything is written."""


class FullSentence:
    def may_write(self, source: Sequence[int], written: int) -> bool:
        return False


@dataclass(frozen=True)
class WaitK:
    k: int

    def may_write(self, source: Sequence[int], written: int) -> bool:
        return len(source) >= self.k + written


@dataclass(frozen=True)
class PhraseAware:
    """Wait-k, except that nothing is written while a noun phrase is open. Then the output catches up."""

    k: int
    vocabulary: Vocabulary

    def may_write(self, source: Sequence[int], written: int) -> bool:
        ahead = len(source) - self.k - written
        if not 0 <= ahead < _LONGEST_HOLD:
            return ahead >= 0
        prefix = self.vocabulary.decode(source[-_CONTEXT_TOKENS:])
        return not (japanese_phrase_open if self.vocabulary.language == "ja" else english_phrase_open)(prefix)


def japanese_phrase_open(prefix: str) -> bool:
    """After a noun or a prefix, more of the compound may follow; after "noun の", its head must."""
    morphemes = analyze(prefix.replace("\ufffd", "一"))  # a character of which only some bytes have come
    if morphemes and morphemes[-1].text in ("の", "・"):
        morphemes.pop()
    return bool(morphemes) and morphemes[-1].pos in ("名詞", "接頭詞", "連体詞")


def english_phrase_open(prefix: str) -> bool:
    """After a determiner, a modifier or a noun, another noun may follow."""
    words = tokenize(prefix)
    if not words:
        return False
    *before, last = classify(words)
    if last in (WordClass.PARTICIPLE, WordClass.GERUND):  # "the rotating shaft", but "is rotating"
        return bool(before) and before[-1] in (WordClass.DETERMINER, WordClass.ORDINAL, WordClass.HYPHEN)
    if last == WordClass.PUNCTUATION:
        return words[-1].text == "-" and len(words) > 1 and words[-2].end == words[-1].start
    return last not in (
        WordClass.PREPOSITION,
        WordClass.CONJUNCTION,
        WordClass.CLAUSE,
        WordClass.ADVERB,
        WordClass.VERB,
    )
