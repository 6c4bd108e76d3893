"""English stems, plurals and the choice between a and an."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import Stemmer

from patentmt.text.english import TOKEN, Word, tokenize
from patentmt.text.wordclass import WordClass, classify
from patentmt.text.wordforms import lemmas_of, listed_plural

_STEMMER = Stemmer.Stemmer("english", 0)
_LONGEST_TERM = 24  # tokens
_MAY_BE_PLURAL = re.compile("(?:[saix]|ae|en|ice|ee(?:t|th|se)|people)$")
_OWN_PLURAL = re.compile(
    r"\w*(?:ware|craft|fish)|information|equipment|circuitry|machinery|data|sheep|deer|offspring|personnel|chassis"
)
_LATIN_PLURALS = {"vertex": "vertices", "index": "indices", "apex": "apexes"}
_SPELT_OUT = re.compile(r"[A-Z]{1,4}s?(?![A-Za-z])|[A-Za-z](?![a-z])|[a-z][A-Z]")
_SAID_AS_WORD = re.compile(r"(?:RAM|ROM|LAN|SIM|MOS|SOC|NAND|NOR|FET|MEMS|FIFO|SAW|HUD|NOT|MIMO|NASA)s?\b")
_CONSONANT_SOUND = re.compile(r"e[uw]|on(?:e|ce)\b|u[bkrstv][aeiou]|uni(?!n|m|d[el]|ss|rr)|unanim")
_VOWEL_SOUND = re.compile(r"[aeiou]|hour|hono|hones|heir|yt|8|1[18](?![0-9])")


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    return str(_STEMMER.stemWord(singular(word.lower())))


@lru_cache(maxsize=1 << 17)
def singular(noun: str) -> str:
    """The singular of a plural noun, with its capitals. Any other word comes back as it is."""
    if re.fullmatch("[A-Z0-9]{2,}s", noun):
        return noun[:-1]
    lower = noun.lower()
    if not _MAY_BE_PLURAL.search(lower):
        return noun
    lemmas = lemmas_of(lower)
    if noun.isupper() and (not lemmas or len(noun) < 4):  # GPS and CMOS, but not BEARINGS
        return noun
    if lemmas:
        nouns = lemmas.get("NOUN", (lower,))
        # "Glasses" and "works" are listed as words of their own too, but only "means" is its own plural.
        is_singular = lower in nouns and (len(nouns) == 1 or lower in ("means", "data", "series", "species"))
        lemma = lower if is_singular else "axis" if lower == "axes" else next(n for n in nouns if n != lower)
    else:
        lemma = re.sub("(?:(?<=ss)|(?<=[cs]h)|(?<=x))es$|(?<=[^isu'’])s$", "", re.sub("ies$", "y", lower))
    return _with_case_of(noun, lemma)


def plural(noun: str) -> str:
    lower = noun.lower()
    if singular(noun) != noun or _OWN_PLURAL.fullmatch(lower) or not noun[-1].isalpha():
        return noun
    if noun[-1].isupper():
        return noun + "s"
    if form := _LATIN_PLURALS.get(lower) or listed_plural(lower):
        return _with_case_of(noun, form)
    if re.search("(?:[sxz]|[cs]h)$", lower):
        return noun + "es"
    return noun[:-1] + "ies" if re.search("[^aeiou]y$", lower) else noun + "s"


def _with_case_of(model: str, word: str) -> str:
    if model.isupper():
        return word.upper()
    same = next((n for n, (a, b) in enumerate(zip(model.lower(), word, strict=False)) if a != b), len(word))
    same = min(same, len(model))
    return model[:same] + word[same:]


def head_noun(phrase: str) -> Word | None:
    """The word that takes the plural: "axis" in "axis of revolution", "unit" in "control unit (CU)"."""
    words = tokenize(phrase)
    head = None
    classes = classify(words)
    for index, (word, word_class) in enumerate(zip(words, classes, strict=True)):
        ends_phrase = word_class in (WordClass.OF, WordClass.PREPOSITION) or word.text in "(,"
        is_last_noun = index == len(words) - 1 and word.text != ")"  # "die cast" and "pull in" end in their head
        if head and ends_phrase and not is_last_noun:
            break
        if word_class > WordClass.NUMBER or (head is None and word.text.isalpha()):
            head = word
    return head


@lru_cache(maxsize=1 << 16)
def wording(phrase: str) -> str:
    """What the spellings of one English term share, whatever their case, hyphens, spaces and number."""
    words = (word.lower() if word.isupper() else word for word in TOKEN.findall(phrase) if word != "the")
    return "".join(singular(word).lower() for word in words if word[0].isalnum())


def occurrences(english: str, words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """The offsets at which a line has this wording."""
    wanted = wording(english)
    for first, opening in enumerate(words):
        if not wanted or opening.text[0].lower() != wanted[0]:
            continue
        found = ""
        for word in words[first : first + _LONGEST_TERM]:
            found += wording(word.text)
            if found == wanted:
                yield opening.start, word.end
            if found == wanted or not wanted.startswith(found):
                break


def is_name(phrase: str) -> bool:
    """Like "United States" or "Kyoto", which have no other number."""
    head = head_noun(phrase)
    return head is not None and head.text.istitle() and (head.start > 0 or not lemmas_of(head.text.lower()))


def stems(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(stem(word) for word in words if word[0].isalnum())


def indefinite_article(phrase: str) -> str:
    if _SPELT_OUT.match(phrase) and not _SAID_AS_WORD.match(phrase):
        return "an" if phrase[0].upper() in "AEFHILMNORSX" else "a"
    lower = phrase.lower()
    return "an" if _VOWEL_SOUND.match(lower) and not _CONSONANT_SOUND.match(lower) else "a"
