"""What suggests a link before any training: spelling, numbers, readings and the dictionary.

Each token has weighted keys. For a key that a Japanese and an English token share, with w the product of its two
weights, their count c becomes c + w * (1 + c). So a hint links unseen words, and still tells among frequent ones.
"""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import chain, islice, product

import numpy as np

from patentmt.corpus.arrays import Rows
from patentmt.corpus.tokens import Numbering, Tags, starts_of, tags
from patentmt.corpus.workers import batches, map_processes
from patentmt.text.dictionary import glosses, kanji_meanings, kanji_readings
from patentmt.text.kana import KATAKANA, english_skeleton, loanword_skeleton, romanize
from patentmt.text.normalize import JAPANESE, KANJI, fold_width
from patentmt.text.wordclass import MONTHS, NUMBER_WORDS, ORDINALS

Keys = dict[str, float]

_FUNCTION_WORDS = "a an the of to in on at by for with from as is are was were be been being that which it its"
FUNCTION_WORDS = frozenset([*_FUNCTION_WORDS.split(), "has", "have", "had"])
SIGNS = {"、": ",", "。": ".", "・": ",", "〜": "-", "ー": "-", "〔": "(", "〕": ")", "【": "[", "】": "]"}
SIGNS |= dict.fromkeys("「」『』〈〉《》“”", '"')
MAX_ENGLISH_KEYS = 32
RENDERINGS = 5

_SAME, _READING, _OTHER_READING, _LOANWORD, _GLOSS, _KANJI_MEANING = 3.0, 2.0, 0.5, 1.0, 1.0, 0.1
_PART_OF_WORD = 0.15  # scales a reading that is only the start or the end of the English word

_SPELLED = list(
    zip((*NUMBER_WORDS, "eleven", "twelve"), (*ORDINALS, "eleventh", "twelfth"), map(str.lower, MONTHS), strict=True)
)
_SMALL_NUMBERS = {str(value): words for value, words in enumerate(_SPELLED, 1)}
_NUMERALS = {kanji: str(value) for value, kanji in enumerate("〇一二三四五六七八九十")}
_NUMBER = re.compile("([0-9]+)[つ月]?")  # IPAdic has some of these as one word
_PARTS = re.compile(r"[^\W\d_]+|\d+")
_LONG_VOWEL = re.compile("(?<=o)(?:[ou]|h(?![aiueoy]))|(?<=u)u|(?<=i)i")
_DOUBLED = re.compile(r"([kstp])(?=\1)|t(?=ch)")
_NASAL = re.compile("m(?=[bmp])")
_UNVOICED = str.maketrans("gzdbpfj", "ksthhhs")
_SYLLABLE = re.compile("[kstnhmr]?y?[aiueo](?:n(?![aiueoy]))?|w[ao]n?|n")
_SYLLABLES = re.compile(f"(?:{_SYLLABLE.pattern})+")

_OTHER_READINGS = 40
_BATCH_ENTRIES = 5000

_threads = threading.local()


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """Unlike `text.inflection.stem` it loads no word list. Stored models depend on it."""
    if not hasattr(_threads, "stemmer"):
        from Stemmer import Stemmer

        _threads.stemmer = Stemmer("english", 0)
    return _threads.stemmer.stemWord(fold_width(word).lower())


def renderings(text: str) -> list[str]:
    """The `RENDERINGS` English words that can stand for a number or Latin word: 2, 2nd, two, second, february."""
    text = text.lower()
    ordinal = "th" if text[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(text[-1], "th")
    return [text, text + ordinal, *_SMALL_NUMBERS.get(text, [text] * 3)]


def _sound(latin: str) -> str:
    """Romanized Japanese without length or voicing, which spellings and compounds change: Dōgen is token."""
    if not latin.isascii():
        latin = unicodedata.normalize("NFKD", latin).encode("ascii", "ignore").decode()
    latin = _NASAL.sub("n", _DOUBLED.sub("", _LONG_VOWEL.sub("", latin)))
    return latin.replace("sh", "s").replace("ch", "t").replace("ts", "t").translate(_UNVOICED)


@lru_cache(maxsize=1 << 14)
def _kanji_sounds(character: str) -> tuple[str, ...]:
    readings = kanji_readings(character) if KANJI.match(character) else (character,)
    sounds = [_sound(romanize(reading)) for reading in readings]
    # Before another consonant, a last ku or tsu only doubles it.
    return tuple(dict.fromkeys(sounds + [sound[:-2] for sound in sounds[:2] if sound[1:].endswith(("ku", "tu"))]))


@lru_cache(maxsize=1 << 17)
def _content_stems(gloss: str) -> tuple[str, ...]:
    words = _PARTS.findall(gloss.lower())
    return tuple(stem(word) for word in words if word not in FUNCTION_WORDS or len(words) == 1)


@lru_cache(maxsize=1 << 14)
def _kanji_stems(character: str) -> tuple[str, ...]:
    return tuple(word for meaning in kanji_meanings(character)[:4] for word in _content_stems(meaning))


def _sound_weight(sound: str) -> float:
    """Short ones often match by chance."""
    return 1.0 if len(sound) > 3 else 0.1 * max(len(sound) - 0.9, 0)


def _from_dictionary(token: Tags) -> Keys:
    """From the weakest hints to the strongest, so that a key keeps its highest weight."""
    keys: Keys = {}
    characters = KANJI.findall(token.text)
    for character in characters[:4]:
        keys |= dict.fromkeys(_kanji_stems(character), _KANJI_MEANING / len(characters))
    if characters and len(token.text) <= 3:
        for sound in map("".join, islice(product(*map(_kanji_sounds, token.text)), _OTHER_READINGS)):
            keys[" " + sound] = _OTHER_READING * _sound_weight(sound)
    for stems in sorted(map(_content_stems, glosses(token.base)[:12]), key=len, reverse=True):
        for word in stems:
            keys[word] = _GLOSS / len(stems)
    return keys


@lru_cache(maxsize=1 << 15)
def japanese_keys(entry: str, dictionary: bool) -> Keys:
    token = tags(entry)
    keys: Keys = {}
    if JAPANESE.search(token.text) and token.pos not in ("助詞", "助動詞"):
        if dictionary:
            keys = _from_dictionary(token)
        sound = _sound(romanize(token.reading or token.text))
        keys[" " + sound] = _READING * _sound_weight(sound)
        if KATAKANA.fullmatch(token.text):
            skeleton = loanword_skeleton(token.text)
            keys["\t" + skeleton] = _LOANWORD * _sound_weight(skeleton + " ")
    text = SIGNS.get(token.text) or _NUMERALS.get(token.text, token.text)
    if number := _NUMBER.fullmatch(text):
        keys |= dict.fromkeys(map(stem, renderings(number[1])), _GLOSS)
    if not JAPANESE.search(text):
        keys[stem(text)] = _SAME
    return keys


@lru_cache(maxsize=1 << 15)
def english_keys(word: str) -> Keys:
    """A stem stands bare, a sound after a space, and a loanword's consonants after a tab."""
    keys = {stem(SIGNS.get(word, word)): 1.0}
    if word in FUNCTION_WORDS:
        return keys
    for part in _PARTS.findall(word)[:6]:
        keys[stem(part)] = 1.0
        sound = _sound(part)
        if _SYLLABLES.fullmatch(sound):
            # One romanized word often stands for several morphemes.
            for syllable in list(_SYLLABLE.finditer(sound))[1:8]:
                for piece in sound[: syllable.start()], sound[syllable.start() :]:
                    keys[" " + piece] = _PART_OF_WORD
            keys[" " + sound] = 1.0
        if len(part) > 2:
            keys["\t" + english_skeleton(part)] = keys["\t" + english_skeleton(part.removesuffix("s"))] = 1.0
    return keys if len(keys) <= MAX_ENGLISH_KEYS else dict(islice(keys.items(), MAX_ENGLISH_KEYS))


def _rows(keys_of: Callable[[str], Keys], entries: list[str]) -> tuple[list[str], Rows]:
    keys, numbering = list(map(keys_of, entries)), Numbering()
    columns = numbering.numbers(chain.from_iterable(keys))
    values = np.fromiter(chain.from_iterable(row.values() for row in keys), np.float32)
    return list(numbering), Rows(starts_of([len(row) for row in keys]), columns, values)


def _all_rows(keys_of: Callable[[str], Keys], entries: Iterable[str], number: Callable[[str], int]) -> Rows:
    """Keys whose `number` is negative are left out."""
    lengths, columns, values = [np.zeros(0, np.int64)], [np.zeros(0, np.int32)], [np.zeros(0, np.float32)]
    for keys, rows in map_processes(partial(_rows, keys_of), batches(entries, _BATCH_ENTRIES)):
        numbers = np.fromiter(map(number, keys), np.int32)[rows.columns]
        kept = numbers >= 0
        lengths.append(np.diff(starts_of(kept)[rows.starts]))
        columns.append(numbers[kept])
        values.append(rows.values[kept])
    return Rows(starts_of(np.concatenate(lengths)), np.concatenate(columns), np.concatenate(values))


def hints(japanese: Iterable[str], english: Iterable[str], dictionary: bool) -> tuple[Rows, Rows]:
    """The keys of each Japanese entry and of each lower-cased English word, as numbers that the two share."""
    numbering = Numbering()
    offered = _all_rows(english_keys, english, numbering.__getitem__)
    wanted = _all_rows(partial(japanese_keys, dictionary=dictionary), japanese, lambda key: numbering.get(key, -1))
    return wanted, offered
