"""The numbers of a Japanese or English text, by value: １万 and "10,000" are one, and so are 第１ and "first"."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from fractions import Fraction

from patentmt.text.headings import ERAS
from patentmt.text.units import Unit, read_unit
from patentmt.text.wordclass import MONTHS, NUMBER_WORDS, ORDINALS


class Weight(IntEnum):
    """How surely a translation must show a number."""

    HINT = 0  # it only accounts for a number on the other side: 両 for "two", "binary" for ２値
    SOFT = 1  # it may vanish, as the １つ of "a motor" does, but not turn into another
    FIRM = 2


@dataclass(frozen=True, slots=True)
class Number:
    value: Fraction  # without its minus sign
    start: int
    end: int  # after its unit
    weight: Weight = Weight.FIRM
    unit: Unit | None = None
    negative: bool | None = False  # None after a dash that may be a minus sign
    ordinal: bool = False
    suffix: str = ""  # the A of FIG. 3A
    readings: tuple[
        tuple[Fraction, ...], ...
    ] = ()  # what else it may stand as: 1998 for 平成１０, 100 and 200 for 100,200


_DIGITS = re.compile(
    r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,6}(?![0-9])|[0-9]{1,30})(?:\.[0-9]{1,30})?|(?<![\w.)])\.[0-9]{1,30}"
    r"|[⁰¹²³⁴-⁹]{1,9}|[₀-₉]{1,9}|[①-⑳]"
)
_POWER = re.compile(
    r" ?[×xX*] ?10(?:\^\(?([-−+]?[0-9]{1,2})\)?|([-−][0-9]{1,2}|⁻?[⁰¹²³⁴-⁹]{1,2}|[0-9]{1,2}))|[eE]([-−+][0-9]{1,2})"
)
_MINUS = re.compile(r"(?:[-−‐–⁻]|minus |negative |マイナス)$")
_RANGE_DASH = re.compile(r"[0-9A-Za-z%℃°)] ?[-−‐–]$")
_WORD_DASH = re.compile(r"[a-z]{2} [-−‐–]$")
_PANEL = re.compile(r"([A-Za-z])(?![A-Za-z])| ?\(([A-Za-z])\)")
_FIGURE = re.compile(
    r"(?:図|\bfig(?:ure)?s?\.?) ?(?:[0-9]+\(?[a-z]?\)?(?:,? (?:and|to|or) |[,、~〜-] ?|及び|および))*$", re.IGNORECASE
)

_KANJI_DIGITS = {character: value for value, character in enumerate("〇一二三四五六七八九")}
_KANJI_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "億": 10**8, "兆": 10**12}
_KANJI_NUMBER = re.compile(
    r"(?:[0-9]{1,4}(?:,[0-9]{3})?(?:\.[0-9]{1,4})?(?=[百千万億兆])|[〇一二三四五六七八九十百千万億兆])(?:[〇一二三四五六七八九十百千万億兆]|(?<=[百千万億兆])[0-9]{1,4}){0,15}"
)
_COUNTER = re.compile(r" ?(?:[つ個本枚台倍組対]|回(?![転路])|種(?!子)|[かヶケカ箇個][所月]|層[のを以]|以[上下]|未満)")
_IN_WORD = re.compile("[一-鿿]")
_ERA = re.compile(rf"([{''.join(ERAS)}])[和成]? ?$")
_JAPANESE_HINTS = {
    1: "単|唯|ひと|元年|初|片|各|毎|いずれ|何れ",
    2: "両|双|対|複|半|倍|ふた|平方|ダブル|ペア|デュアル",
    3: "立方|トリプル",
    0: "零|ゼロ",
}

_TEENS = "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_CARDINALS = dict(
    zip(["zero", *NUMBER_WORDS, *_TEENS.split(), *_TENS.split()], [*range(20), *range(20, 100, 10)], strict=True)
)
_ORDINALS = {word: value for value, word in enumerate(ORDINALS, 1)} | {
    re.sub("ve$", "f", re.sub("y$", "ie", word)) + "th": value for word, value in _CARDINALS.items() if value > 10
}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SCALE = re.compile(rf" ({'|'.join(_SCALES)})\b")
_WORD = "|".join(sorted([*_CARDINALS, *_ORDINALS, *_SCALES], key=len, reverse=True))
_WORDS = re.compile(
    rf"\b(?:{_WORD})(?:(?:(?<=ty)[- ]|(?<=red) and | (?=hun|tho|[mb]ill)|(?<=red|and|ion) )"
    rf"(?:{_WORD})){{0,9}}(?=s?\b|fold)",
    re.IGNORECASE,
)
_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI"
_ENGLISH_HINTS = {
    1: "once|single|primary|unity",
    2: r"twice|both|pairs?|paired|doubl\w+|dual|twin|half|halve[sd]?|secondary|binary|squared?|plural\w*|multiple",
    3: r"thrice|tripl\w+|tertiary|ternary|cubic|cubed?",
    4: r"quarters?|quadr\w+|quaternary",
    12: "dozen",
}
_NAMED = [
    *((value, re.compile(rf"\b(?:{words})\b", re.IGNORECASE)) for value, words in _ENGLISH_HINTS.items()),
    *((value, re.compile(rf"\b{month[:3]}(?:{month[3:]}|t)?\b")) for value, month in enumerate(MONTHS, 1)),
    *(
        (value, re.compile(rf"(?<![A-Za-z]){numeral}(?![A-Za-z])", re.IGNORECASE))
        for value, numeral in enumerate(_ROMAN.split(), 1)
    ),
    *((value, re.compile(words)) for value, words in _JAPANESE_HINTS.items()),
]
_LOOK_BACK = 40


def _before(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str] | None:
    return pattern.search(text, max(0, position - _LOOK_BACK), position)


def _value(digits: str) -> Fraction:
    return Fraction(unicodedata.normalize("NFKC", digits).replace(",", "").replace("−", "-"))


def _measured(number: Number, text: str) -> Number:
    """The number with the unit that follows it."""
    if not number.ordinal and (found := read_unit(text, number.end)):
        return replace(number, unit=found[0], end=found[1])
    return number


def _in_digits(match: re.Match[str], text: str) -> Number:
    value, (start, end) = _value(match[0]), match.span()
    readings = [tuple(map(Fraction, re.split("[,.]", match[0])))] if re.search("[0-9][,][0-9]", match[0]) else []
    if power := _POWER.match(text, end):
        exponent = _value(next(filter(None, power.groups())))
        value, end = value * Fraction(10) ** int(exponent), power.end()
    elif scale := _SCALE.match(text, end):
        value, end = value * _SCALES[scale[1]], scale.end()
    if era := _before(_ERA, text, start):
        readings.append((value + ERAS[era[1]],))
    negative: bool | None = False
    if _before(_MINUS, text, start):
        negative = None if _before(_RANGE_DASH, text, start) and not _before(_WORD_DASH, text, start) else True
    ordinal = text[:start][-2:].rstrip().endswith("第") or text[end : end + 2] in ("st", "nd", "rd", "th", "番目")
    number = Number(value, start, end, negative=negative, ordinal=ordinal, readings=tuple(readings))
    if _before(_FIGURE, text, start):
        panel = _PANEL.match(text, end)
        return replace(number, suffix=(panel[1] or panel[2]).lower(), end=panel.end()) if panel else number
    number = _measured(number, text)
    in_name = start > 0 and text[start - 1].isascii() and text[start - 1].isalpha() and not number.unit
    if in_name or match[0][0] in "₀₁₂₃₄₅₆₇₈₉":  # SiO2 may be "silica"
        return replace(number, weight=Weight.SOFT)
    if not ordinal and value <= 10 and value.denominator == 1 and _may_vanish(number, text):
        return replace(number, weight=Weight.SOFT)
    return number


def _may_vanish(number: Number, text: str) -> bool:
    """For a small number: １つ may be "a", １時間 "an hour", and ２次関数 "a quadratic function"."""
    if number.unit:
        return number.value == 1 and number.unit.dimension == "time"
    if _COUNTER.match(text, number.end):
        return number.value == 1
    is_fraction = number.value == 1 and (text.startswith("/", number.end) or text.endswith("分の", 0, number.start))
    return is_fraction or (
        bool(_IN_WORD.match(text, number.end)) and not text.startswith(("及", "又", "乃"), number.end)
    )


def _kanji_value(numeral: str) -> Fraction:
    total = section = digits = Fraction(0)
    for part in re.findall("[0-9.,]+|.", numeral):
        if (scale := _KANJI_SCALES.get(part)) is None:
            digits = digits * 10 + (_KANJI_DIGITS[part] if part in _KANJI_DIGITS else _value(part))
        elif scale < 10**4:
            section, digits = section + (digits or 1) * scale, Fraction(0)
        else:
            total, section, digits = total + (section + digits or 1) * scale, Fraction(0), Fraction(0)
    return total + section + digits


def _in_kanji(match: re.Match[str], text: str) -> Number:
    start, end = match.span()
    number = Number(_kanji_value(match[0]), start, end, ordinal=text.endswith("第", 0, start))
    if match[0][0].isascii():
        return _measured(number, text)
    if number.ordinal:
        return replace(number, weight=Weight.SOFT if _IN_WORD.match(text, end) else Weight.FIRM)
    if text.startswith("一対", start) and not text.startswith(("一対一", "一対多"), start):
        return Number(Fraction(2), start, end + 1, Weight.SOFT)
    is_vague = text.endswith(("数", "何", "同", "均", "統", "唯"), 0, start) or text.startswith(("十分", "一度"), start)
    measured = _measured(number, text)
    if is_vague or not (measured.unit or _COUNTER.match(text, end)):
        return replace(number, weight=Weight.HINT)
    return replace(measured, weight=Weight.SOFT if number.value == 1 else Weight.FIRM)


def _in_words(match: re.Match[str], text: str) -> Number:
    total = section = 0
    words = [word for word in re.findall("[a-z]+", match[0].lower()) if word != "and"]
    for word in words:
        if word == "hundred":
            section = (section or 1) * 100
        elif word in _SCALES:
            total, section = total + (section or 1) * _SCALES[word], 0
        else:
            section += _CARDINALS.get(word) or _ORDINALS.get(word, 0)
    number = Number(Fraction(total + section), *match.span(), Weight.SOFT, ordinal=words[-1] in _ORDINALS)
    # In "two second electrodes" the second word is no unit.
    return number if text.startswith(" second ", match.end()) else _measured(number, text)


def _hints(text: str) -> Iterator[Number]:
    for value, pattern in _NAMED:
        if match := pattern.search(text):
            yield Number(Fraction(value), *match.span(), Weight.HINT)
    for match in re.finditer(f"([{''.join(ERAS)}])[和成]元年", text):
        yield Number(Fraction(ERAS[match[1]] + 1), *match.span(), Weight.HINT)
    for match in re.finditer("[Ⅰ-Ⅻⅰ-ⅻ¼-¾⅓-⅞]", text):
        share = Fraction(unicodedata.numeric(match[0])).limit_denominator(12)
        yield from (Number(Fraction(part), *match.span(), Weight.HINT) for part in (share, *share.as_integer_ratio()))


def find_numbers(text: str) -> list[Number]:
    """The numbers of a text in narrow characters, in order. Last come hints, one for each value that words suggest."""
    readers = ((_KANJI_NUMBER, _in_kanji), (_DIGITS, _in_digits), (_WORDS, _in_words))
    matches = [(match, read) for pattern, read in readers for match in pattern.finditer(text)]
    numbers: list[Number] = []
    for match, read in sorted(matches, key=lambda found: found[0].start()):
        if not numbers or match.start() >= numbers[-1].end:
            numbers.append(read(match, text))
    return [*numbers, *_hints(text)]
