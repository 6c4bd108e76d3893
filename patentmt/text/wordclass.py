"""Rough English word classes: enough to see where a noun phrase may start and end."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from patentmt.text.english import Word
from patentmt.text.wordforms import lemmas_of


class WordClass(IntEnum):
    PUNCTUATION = 0
    HYPHEN = 1  # or a slash, set close between two words
    POSSESSIVE = 2
    DETERMINER = 3
    OF = 4
    PREPOSITION = 5
    CONJUNCTION = 6
    CLAUSE = 7  # auxiliaries, pronouns and the other words that only a clause holds
    ORDINAL = 8
    NUMBER = 9  # or a reference sign
    # Content words from here on.
    ADVERB = 10
    VERB = 11
    PARTICIPLE = 12
    GERUND = 13
    ADJECTIVE = 14
    NOUN_IN_ING = 15
    NOUN_OR_ADJECTIVE = 16
    NOUN_OR_VERB = 17
    PLURAL_OR_VERB = 18
    PLURAL = 19
    NOUN = 20


ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

_MONTHS = "January February March April May June July August September October November December"
MONTHS = _MONTHS.split()

_CLOSED = {
    WordClass.POSSESSIVE: "'s ’s",
    WordClass.DETERMINER: "a an the said each every this these those its their his her my our your any some another "
    "other either both all no such several many multiple respective plurality aforementioned aforesaid",
    WordClass.OF: "of",
    WordClass.PREPOSITION: "in on at to for from with by into onto via through between among along about around over "
    "under above below within without against across toward towards during after before upon per as than beyond "
    "according regarding despite except throughout beneath behind due",
    WordClass.CONJUNCTION: "and or nor but",
    WordClass.CLAUSE: "is are was were be been being am has have had having do does did can could may might must shall "
    "should will would not that which who whom whose where when while if whether wherein whereby thereof thereto "
    "therein thereby therefrom therewith thereon therebetween so because although though since unless until then also "
    "it they them he she him we us you me there what how why comprising comprises comprise including includes "
    "configured",
    WordClass.ORDINAL: " ".join(ORDINALS),
    WordClass.NUMBER: " ".join(NUMBER_WORDS),
}
_CLASS_OF = {word: word_class for word_class, words in _CLOSED.items() for word in words.split()}
_SIGN = re.compile(r"\d+(?:[.,]\d+)*[A-Za-z]{0,2}\d?|[A-Za-z]{1,2}\d+[a-z]?|[A-Za-zα-ω]")
_ADJECTIVE_ENDING = re.compile("(?:[ai]ble|ous|ic|ical|ial|ive|less|ular|wise|ary)$")
_AS_VERB_BEFORE = (WordClass.DETERMINER, WordClass.ORDINAL)
_ALSO_MODIFIERS = {"through", "on", "over", "under", "via"}
_BEFORE_VERBS = {
    "can",
    "could",
    "may",
    "might",
    "must",
    "shall",
    "should",
    "will",
    "would",
    "not",
    "we",
    "they",
    "it",
    "which",
}
_BEFORE_PREDICATES = {"is", "are", "was", "were", "be", "it", "also", "not", "very"}
_MAY_BE_PREDICATE = (WordClass.GERUND, WordClass.NOUN_IN_ING, WordClass.NOUN_OR_ADJECTIVE)
_MAY_BE_VERB = (WordClass.NOUN_OR_VERB, WordClass.PLURAL_OR_VERB, WordClass.NOUN_IN_ING, WordClass.GERUND)


@lru_cache(maxsize=1 << 17)
def class_of(word: str) -> WordClass:
    """The class of a word out of context."""
    lower = word.lower()
    if lower in _CLASS_OF and not (len(word) > 1 and word.isupper() and lower in ("can", "us", "it", "am", "if")):
        return _CLASS_OF[lower]
    if not any(character.isalnum() for character in word):
        return WordClass.PUNCTUATION
    if _SIGN.fullmatch(word):
        return WordClass.NUMBER
    lemmas = lemmas_of(lower)
    if (
        lower.endswith("ing")
        and len(lower) > 5
        and ("VERB" in lemmas or not lemmas)
        and lower not in lemmas.get("VERB", ())
    ):
        return WordClass.NOUN_IN_ING if "NOUN" in lemmas else WordClass.GERUND
    if "NOUN" in lemmas:
        is_plural = lower not in lemmas["NOUN"]
        if "VERB" in lemmas and "ADJ" not in lemmas:
            return WordClass.PLURAL_OR_VERB if is_plural else WordClass.NOUN_OR_VERB
        return WordClass.PLURAL if is_plural else WordClass.NOUN_OR_ADJECTIVE if "ADJ" in lemmas else WordClass.NOUN
    if lower.endswith("ed") and len(lower) > 4:
        return WordClass.PARTICIPLE
    if "ADJ" in lemmas or (not lemmas and _ADJECTIVE_ENDING.search(lower)):
        return WordClass.ADJECTIVE
    if "VERB" in lemmas:
        return WordClass.VERB if lower in lemmas["VERB"] or lower.endswith("s") else WordClass.PARTICIPLE
    if "ADV" in lemmas or lower.endswith("ly"):
        return WordClass.ADVERB
    return WordClass.PLURAL if re.search("[^isu]s$", word) else WordClass.NOUN


def classify(words: Sequence[Word]) -> list[WordClass]:
    classes = [class_of(word.text) for word in words]
    for index in range(1, len(words) - 1):
        before, word, after = words[index - 1 : index + 2]
        if word.text in "-‐‑–/" and before.end == word.start and word.end == after.start:
            classes[index] = WordClass.HYPHEN
        elif word.text.lower() in _ALSO_MODIFIERS and classes[index - 1] in (*_AS_VERB_BEFORE, WordClass.OF):
            if classes[index + 1] > WordClass.ADJECTIVE or word.text == "via":
                classes[index] = WordClass.NOUN_OR_ADJECTIVE  # "a through hole", "the on state", "a via"
        elif word.text == "A" and classes[index - 1] > WordClass.NUMBER:
            classes[index] = WordClass.NUMBER
        elif (
            classes[index] in _MAY_BE_VERB
            and classes[index + 1] in _AS_VERB_BEFORE
            and after.text not in ("each", "both", "all", "such", "other", "A")
            and classes[index - 1] not in (WordClass.DETERMINER, WordClass.HYPHEN)
        ):
            classes[index] = WordClass.VERB  # "the unit drives the motor"
    for index in range(1, len(words) - 1):
        if classes[index] == WordClass.HYPHEN:  # X-ray, in-vehicle, two-way and built-in are content words
            for part in (index - 1, index + 1):
                if WordClass.DETERMINER <= classes[part] <= WordClass.NUMBER and not (
                    words[index - 1].text[0].isdigit() and words[index + 1].text[0].isdigit()
                ):
                    classes[part] = WordClass.ADJECTIVE
    return classes


def is_common_word(word: str) -> bool:
    """Whether it is an ordinary English word, and so no name."""
    return bool(lemmas_of(word.lower()))


def is_noun_phrase(classes: Sequence[WordClass], words: Sequence[Word], first: int, stop: int) -> bool:
    """Whether words `first` to `stop` can be a noun phrase where they stand."""
    before = words[first - 1].text.lower() if first else ""
    if classes[first] == WordClass.VERB or (before in _BEFORE_VERBS and classes[first] in _MAY_BE_VERB):
        return before in ("a", "an", "the", "said")
    if stop - first == 1 and before in _BEFORE_PREDICATES and classes[first] in _MAY_BE_PREDICATE:
        return False
    # After an article even a word that we know only as an adjective is a noun, if no noun follows.
    is_closed = stop == len(words) or classes[stop] <= WordClass.NUMBER
    return (
        max(classes[first:stop]) > WordClass.ADJECTIVE
        or classes[stop - 1] == WordClass.GERUND
        or (is_closed and first > 0 and classes[first - 1] in _AS_VERB_BEFORE)
    )
