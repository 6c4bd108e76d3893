"""Cheap evidence that an English word translates a Japanese morpheme: dictionaries, sounds and spelling."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from patentmt.text.dictionary import glosses, kanji_meanings, names
from patentmt.text.english import TOKEN, Word
from patentmt.text.inflection import stem, stems
from patentmt.text.japanese import Morpheme
from patentmt.text.kana import KATAKANA, cognate_score, romanize
from patentmt.text.normalize import KANJI
from patentmt.text.wordclass import WordClass, class_of

# The words that end the names of parts in any patent. Translators render them freely, and JMdict lacks most of this.
_PART = "unit portion part section member"
_DEVICE = "device apparatus unit system equipment machine"
_GENERIC_HEADS = {
    "部": f"{_PART} module",
    "部分": _PART,
    "部位": f"{_PART} site",
    "部材": "member element component part",
    "手段": "means unit section device part",
    "装置": _DEVICE,
    "機": _DEVICE,
    "器": _DEVICE,
    "機構": "mechanism unit",
    "体": "body member element assembly",
    "具": "tool device fitting member",
    "子": "element",
    "素子": "element device",
    "材": "material member agent",
    "剤": "agent",
    "物": "product material substance object article",
    "工程": "step process",
    "法": "method process technique",
    "量": "amount quantity",
    "率": "rate ratio",
    "度": "degree level",
}
# In the names of parts these take a sense that JMdict lacks.
_MODIFIERS = {
    "径": "radial",
    "周": "circumferential peripheral",
    "内": "inner internal inside",
    "外": "outer external outside",
    "上": "upper",
    "下": "lower",
    "正": "positive",
    "負": "negative",
    "被": "target object",
    "系": "based",
    "基": "group",
}
# Suffixes that English mostly folds into the word before: 熱硬化性 is thermosetting, 組成物 a composition.
_SUFFIXES = dict.fromkeys("性式的用化型系状製さ", 0.9) | dict.fromkeys("物体子量度率法材", 0.6)
_AGENT = re.compile("[eo]rs?$|[ae]nts?$")  # "detector" renders both 検出 and 部
# Without it, axis and axial, or tube and tubular, are one.
_DERIVING_ENDING = re.compile("(?<=..)(?:i?al(?:ly)?|ular|r?ic(?:al)?|is|i?u[sm]|le|er|e)$")
_LONGEST_ENTRY = 4  # morphemes

_Keys = dict[str, float]


@lru_cache(maxsize=1 << 17)
def _word_keys(word: str) -> tuple[tuple[str, float], ...]:
    """A word's stem, and its first letters and its root, which it shares with words derived from it."""
    lower = word.lower()
    beginnings = [(f"{lower[:size]}-", weight) for size, weight in ((6, 0.9), (4, 0.5)) if len(lower) >= size]
    root = _DERIVING_ENDING.sub("", lower)
    return ((stem(lower), 1.0), *beginnings, *([(f"{root}+", 0.8)] if root != lower else []))


@lru_cache(maxsize=1 << 17)
def _gloss_keys(gloss: str) -> list[tuple[str, float]]:
    words = [word for word in TOKEN.findall(gloss) if class_of(word) > WordClass.NUMBER]
    return [(key, share * (1.0 if len(words) == 1 else 0.65)) for word in words for key, share in _word_keys(word)]


def _add(keys: _Keys, phrases: Iterable[str], weight: float) -> None:
    for phrase in phrases:
        for key, share in _gloss_keys(phrase):
            if keys.get(key, 0.0) < weight * share:
                keys[key] = weight * share


def _entries(word: str) -> tuple[str, ...]:
    return glosses(word) or (
        glosses(word.removesuffix("ー") if word.endswith("ー") else word + "ー") if KATAKANA.fullmatch(word) else ()
    )


@lru_cache(maxsize=1 << 14)
def _loanword_cuts(word: str) -> list[int]:
    """Where dictionary words start and end in a run of katakana, longest first from the right."""
    cuts, end = {0, len(word)}, len(word)
    while end >= 3:
        start = next((start for start in range(max(0, end - 12), end - 2) if _is_loanword(word, start, end)), None)
        cuts |= set() if start is None else {start, end}
        end = end - 1 if start is None else start
    return sorted(cuts)


def _is_loanword(word: str, start: int, end: int) -> bool:
    leaves_scrap = start == 1 or end == len(word) - 1 or word[end : end + 1] in tuple("ーッャュョァィゥェォン")
    return not leaves_scrap and bool(_entries(word[start:end]))


def split_loanword(morpheme: Morpheme) -> list[Morpheme]:
    """MeCab leaves an unknown compound such as リアカバー whole, but its parts are evidence one by one.

    Each part keeps the whole as its base.
    """
    text, start = morpheme.text, morpheme.start
    if len(text) < 5 or morpheme.reading or morpheme.end - start != len(text) or not KATAKANA.fullmatch(text):
        return [morpheme]
    parts = pairwise(_loanword_cuts(text))
    return [morpheme._replace(text=text[a:b], start=start + a, end=start + b) for a, b in parts]


@lru_cache(maxsize=1 << 16)
def _morpheme_keys(text: str, base: str, reading: str, is_name: bool) -> _Keys:
    keys: _Keys = {}
    if text.isascii():
        return {stem(text): 1.0}
    found = _entries(text) + (glosses(base) if base != text and not KATAKANA.fullmatch(base) else ())
    _add(keys, found, 1.0)
    _add(keys, (_GENERIC_HEADS.get(text) or _MODIFIERS.get(text, "")).split(), 1.0)
    if is_name:
        _add(keys, names(text), 1.0)
    for character in KANJI.findall(text):
        _add(keys, kanji_meanings(character), 0.8 if len(text) == 1 else 0.5)
        _add(keys, _MODIFIERS.get(character, "").split(), 0.6)
    if len(spelt := romanize(reading or text)) > 3 and spelt.isascii():
        keys[stem(spelt)] = 1.0
    return keys


@lru_cache(maxsize=1 << 16)
def _phrase_stems(phrase: str) -> tuple[str, ...]:
    return stems(TOKEN.findall(phrase))


@lru_cache(maxsize=1 << 16)
def _compound_entries(texts: tuple[str, ...], reading: str) -> list[tuple[int, int, tuple[str, ...]]]:
    """For each stretch of a term's morphemes that is in the dictionary: (first, end, an English equivalent)."""
    stretches = {(a, b) for a in range(len(texts)) for b in range(a + 2, min(a + _LONGEST_ENTRY, len(texts)) + 1)}
    found = [(a, b, gloss) for a, b in sorted(stretches | {(0, len(texts))}) for gloss in _entries("".join(texts[a:b]))]
    if len(texts) > 1 and reading:
        found.append((0, len(texts), romanize(reading)))
    return [(a, b, key) for a, b, gloss in found if (key := _phrase_stems(gloss))]


class LexicalEvidence:
    """For one line: `matrix[morpheme, word]` from 0 to 1, and the spans that are a known name of a whole term."""

    def __init__(self, morphemes: Sequence[Morpheme], words: Sequence[Word], classes: Sequence[WordClass]) -> None:
        self.matrix = np.zeros((len(morphemes), len(words)), np.float32)
        self._morphemes = morphemes
        self._real = [index for index, word in enumerate(words) if word.text[0].isalnum()]
        self._stems = tuple(stem(words[index].text) for index in self._real)
        self._starts: defaultdict[str, list[int]] = defaultdict(list)
        for position, key in enumerate(self._stems):
            self._starts[key].append(position)
        content: defaultdict[str, list[int]] = defaultdict(list)
        for index, word in enumerate(words):
            if classes[index] >= WordClass.ORDINAL:
                content[word.text].append(index)
        self._columns: defaultdict[str, list[int]] = defaultdict(list)
        for text, indexes in content.items():
            for key, _ in _word_keys(text):
                self._columns[key] += indexes
        self._agents = [index for text, indexes in content.items() if _AGENT.search(text) for index in indexes]
        for row, m in enumerate(morphemes):
            if m.subpos == "数":
                continue
            self._mark(row, _morpheme_keys(m.text, m.base, m.reading, m.subpos == "固有名詞"))
            if KATAKANA.fullmatch(m.text):
                for text, indexes in content.items():
                    is_whole = m.base != m.text and cognate_score(m.base, text) == 1.0
                    if score := 1.0 if is_whole else cognate_score(m.text, text):
                        self._raise(row, indexes, score)

    def fold_suffixes(self) -> None:
        """Credit a suffix with the words that render the morpheme before it."""
        for row, (before, this) in enumerate(pairwise(self._morphemes), 1):
            if before.end == this.start:
                if share := _SUFFIXES.get(this.text):
                    np.maximum(self.matrix[row], share * self.matrix[row - 1], out=self.matrix[row])
                for column in self._agents if this.text in _GENERIC_HEADS else ():
                    self._raise(row, [column], self.matrix[row - 1, column])

    def _raise(self, row: int, columns: Iterable[int], weight: float) -> None:
        for column in columns:
            if self.matrix[row, column] < weight:
                self.matrix[row, column] = weight

    def _mark(self, row: int, keys: _Keys) -> None:
        for key in keys.keys() & self._columns.keys():
            self._raise(row, self._columns[key], keys[key])

    def add_lexicon(self, mentions: Sequence[range], lexicon: Mapping[str, Mapping[str, float]]) -> None:
        """Word translations from a trained model, for the morphemes of a term."""
        for row in chain(*mentions):
            words = lexicon.get(self._morphemes[row].text, {})
            self._mark(row, {stem(en): min(1.0, 2 * p**0.5) for en, p in words.items() if p >= 0.02})

    def add_term(self, mentions: Sequence[range], known: Iterable[str]) -> list[tuple[int, int]]:
        """Mark the dictionary's phrases and the `known` ones. Returns the word spans that name the whole term."""
        whole = set()
        for rows in mentions:
            parts = self._morphemes[rows.start : rows.stop]
            reading = "".join(m.reading for m in parts) if all(m.reading for m in parts) else ""
            entries = _compound_entries(tuple(m.text for m in parts), reading)
            for first, end, phrase in (*entries, *((0, len(rows), _phrase_stems(text)) for text in known if text)):
                for position in self._starts.get(phrase[0], ()) if phrase else ():
                    if self._stems[position : position + len(phrase)] == phrase:
                        start, stop = self._real[position], self._real[position + len(phrase) - 1] + 1
                        self.matrix[rows.start + first : rows.start + end, start:stop] = 1.0
                        if end - first == len(rows):
                            whole.add((start, stop))
        return sorted(whole)
