"""The aligner's view of tokens: one numbering for the words of both languages, and what it knows of each entry."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from patentmt.align.hints import FUNCTION_WORDS, hints, stem
from patentmt.corpus.arrays import Rows, Strings
from patentmt.corpus.tokens import Numbering, Tags, TokenCorpus, Tokens, tags

# Jumps depend on the kinds of two neighbouring tokens. Kind 0 is the start of the sentence.
_JAPANESE_KINDS = (
    "、 。 の は が を に と で も や て た ( ) から ・ する 名詞 固有名詞 接尾 数 非自立 動詞 助詞 助動詞 記号 接頭詞"
)
_ENGLISH_KINDS = ", . the a of and in to is was by as for with that from on at which or ( ) - \" 's ed ing ly 0 _"
_JAPANESE = {name: kind for kind, name in enumerate(_JAPANESE_KINDS.split(), 2)}
_ENGLISH = {name: kind for kind, name in enumerate(_ENGLISH_KINDS.split(), 2)}
_ENGLISH |= {"an": _ENGLISH["a"], "are": _ENGLISH["is"], "were": _ENGLISH["was"]}
KINDS = 32
_OTHER = 1

_HIRAGANA = re.compile("[ぁ-ゖ]+")
_NO_ENDING = re.compile("[はがをにのともでへやかば]|から|まで|より|など|こと|もの|ため|この|その|また")


class Side(NamedTuple):
    """One language's sentences as the kernels read them. `ids` index the other arrays, which go by entry."""

    ids: np.ndarray
    starts: np.ndarray
    words: np.ndarray
    kinds: np.ndarray
    grammatical: np.ndarray  # whether it is a particle, an article or the like, which often has no counterpart
    hints: Rows


def _japanese_word(token: Tags) -> str:
    return "j" + token.base.lower()


def _english_word(entry: str) -> str:
    return "e" + stem(entry.lstrip(" "))


def _japanese_kind(token: Tags) -> int:
    for name in token.base, token.subpos, token.pos:
        if name in _JAPANESE:
            return _JAPANESE[name]
    return _OTHER


def _english_kind(word: str) -> int:
    shape = "_" if word in FUNCTION_WORDS else "0" if word[0].isdigit() else "ing" if word[-3:] == "ing" else word[-2:]
    return _ENGLISH.get(word) or (_ENGLISH[shape] if shape in ("_", "0", "ing", "ed", "ly") else _OTHER)


def endings(entries: Sequence[str]) -> np.ndarray:
    """Whether each Japanese entry can be the ending of the word before it, as in 固定 さ れ た."""
    texts = (entry.partition("\t")[0] for entry in entries)
    return np.array([bool(_HIRAGANA.fullmatch(text)) and not _NO_ENDING.fullmatch(text) for text in texts], bool)


@dataclass(frozen=True)
class WordCounts:
    """The words of both languages, most frequent first."""

    words: list[str]
    frequencies: np.ndarray


def count_words(corpus: TokenCorpus) -> WordCounts:
    numbering = Numbering()
    japanese = numbering.numbers(_japanese_word(tags(entry)) for entry in corpus.ja.entries)
    numbers = np.r_[japanese, numbering.numbers(map(_english_word, corpus.en.entries))]
    counts = np.r_[corpus.ja.frequencies(), corpus.en.frequencies()]
    frequencies = np.bincount(numbers, counts).astype(np.float64)
    order = np.argsort(-frequencies, kind="stable")
    words = list(numbering)
    return WordCounts([words[number] for number in order.tolist()], frequencies[order])


def _side(tokens: Tokens, words: np.ndarray, kinds: list[int], grammatical: list[bool], keys: Rows) -> Side:
    return Side(tokens.ids, tokens.starts, words, np.array(kinds, np.uint8), np.array(grammatical, bool), keys)


def encode(corpus: TokenCorpus, words: Strings, dictionary: bool) -> tuple[Side, Side]:
    """The Japanese and the English side. All unseen words share the number after the last word's."""
    japanese = [tags(entry) for entry in corpus.ja.entries]
    english = [entry.lstrip(" ").lower() for entry in corpus.en.entries]
    wanted, offered = hints(corpus.ja.entries, english, dictionary)
    return (
        _side(
            corpus.ja,
            words.find(map(_japanese_word, japanese)),
            list(map(_japanese_kind, japanese)),
            [token.pos in ("助詞", "助動詞") for token in japanese],
            wanted,
        ),
        _side(
            corpus.en,
            words.find(map(_english_word, corpus.en.entries)),
            list(map(_english_kind, english)),
            [word in FUNCTION_WORDS for word in english],
            offered,
        ),
    )
