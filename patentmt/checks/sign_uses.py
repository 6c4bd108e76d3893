"""The reference signs of each line: where they stand in both languages, and which names they go with."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from patentmt.checks.finding import Offsets
from patentmt.checks.line import Line, Mention
from patentmt.replace.locator import Span
from patentmt.replace.rewrite import starts_sentence
from patentmt.replace.terms import Term
from patentmt.text.numbers import Weight
from patentmt.text.segments import SIGN_ENTRY
from patentmt.text.signs import SIGN, all_labels, find_signs, plain_label
from patentmt.text.wordclass import WordClass

_LEAST = 0.3  # confidence of a span. A sign after it vouches for it too.
_NUMBERED = re.compile(
    r"\b(?:fig(?:ure)?s?\.?|claims?|tables?|examples?|embodiments?|formulae?s?|equations?|nos?\.|about|of|to|than|is|are)"
    r" ?\(?$",
    re.IGNORECASE,
)
_LISTED = re.compile(r"\)?(?:,? (?:and|or|and/or|to|through) |[,;] ?| ?[-–~] ?| (?=\())\(?")
_TOKEN = re.compile(rf"(?<![\w.]){SIGN.pattern}(?!\.[0-9])")
_INDEX = re.compile("(?<=[A-Za-z])[⁰¹²³⁴-⁹₀-₉]+")  # English sets the 1 of L1 high or low
_ALONE = re.compile(rf"\(({SIGN.pattern})\)")
_SENTENCE = re.compile("[はがをに]、|[るたすい]。")
_LONGEST_NAME = 6  # words


@dataclass(frozen=True, slots=True)
class SourceSign:
    label: str
    offsets: Offsets
    mention: Mention | None  # of its part


@dataclass(frozen=True, slots=True)
class TargetSign:
    label: str
    offsets: Offsets
    name: range  # the words that name its part, by their indexes
    term: Term | None = None  # what those words were found to translate
    span: Span | None = None


@dataclass
class LineSigns:
    line: Line
    source: list[SourceSign]
    implied: set[str]  # the signs that a range passes over, and its ends
    is_list: bool = False  # of reference signs, in which each stands before its name
    target: list[TargetSign] = field(default_factory=list)  # those of `source` and `implied`
    strays: list[TargetSign] = field(default_factory=list)  # what looks like a sign, but is nowhere in the Japanese

    def shortfall(self) -> Counter[str]:
        return Counter(sign.label for sign in self.source) - Counter(sign.label for sign in self.target)


def _in_group(line: Line, group: Offsets, mention: Mention | None) -> list[SourceSign]:
    return [SourceSign(plain_label(match[0]), match.span(), mention) for match in SIGN.finditer(line.source, *group)]


def _in_prose(line: Line) -> LineSigns:
    ending_at = {mention.phrase.end: mention for mention in line.mentions}
    signs = LineSigns(line, [], set())
    for group in find_signs(line.located.source.text, line.located.source.morphemes):
        signs.source += _in_group(line, (group.start, group.end), ending_at.get(group.start))
        signs.implied.update(all_labels(line.source[group.start : group.end]))
    # Once a part has its sign, the sign in brackets may stand for it alone.
    named = {sign.offsets for sign in signs.source}
    for match in _ALONE.finditer(line.source):
        if match[1] in signs.implied and not match[1].isdigit() and match.span(1) not in named:
            signs.source += _in_group(line, match.span(1), None)
    return signs


def _in_list(line: Line, known: set[str]) -> LineSigns | None:
    entries = list(SIGN_ENTRY.finditer(line.source))
    if not entries or line.source[: entries[0].start()].strip() or _SENTENCE.search(line.source):
        return None
    signs = LineSigns(line, [], set(), is_list=True)
    for entry, stop in zip(entries, [*(entry.start() for entry in entries[1:]), len(line.source)], strict=True):
        names = [mention for mention in line.mentions if entry.end() <= mention.phrase.end <= stop]
        signs.source += _in_group(line, entry.span(), names[0] if len(names) == 1 else None)
        signs.implied.update(all_labels(entry[0]))
    return signs if signs.implied & known else None


def _places(label: str, line: Line, text: str) -> Iterator[Offsets]:
    pattern = re.escape(label).replace("''", "(?:''|′′|’’|[″”\"])").replace("\\-", "[-‐−–]")
    pattern = re.sub("'$", "['′’]", pattern).replace("▲", "").replace("▼", "")
    for match in re.finditer(rf"(?<![0-9])(?<![0-9]\.){pattern}(?![^\W_]|\.[0-9]|['′’″](?![sS]\b))", text):
        if (
            label == "A"
            and starts_sentence(line.located.target, match.start())
            and line.target.startswith(" ", match.end())
        ):
            continue  # the article
        joined = line.target[max(0, match.start() - 1) : match.start()]
        if not joined.isalpha() or (label[0].isdigit() and joined + label in line.source):  # CPU401
            yield match.span()


class _Names:
    """Finds the name that a sign in the English goes with."""

    def __init__(self, line: Line, is_list: bool) -> None:
        self._line, self._is_list = line, is_list
        self._starts = [word.start for word in line.located.words]
        self._spans = {span.start if is_list else span.end: (term, span) for term, span in line.spans(_LEAST)}
        self._last: TargetSign | None = None

    def _beside(self, offsets: Offsets) -> range:
        words, classes = self._line.located.words, self._line.classes
        step = 1 if self._is_list else -1
        first = bisect_right(self._starts, offsets[1] - 1 if self._is_list else offsets[0]) - 1 + step
        while 0 <= first < len(words) and words[first].text in (".:…)" if self._is_list else "(（"):
            first += step
        last = first
        while 0 <= last < len(words) and abs(last - first) < _LONGEST_NAME:
            if classes[last] <= WordClass.NUMBER and classes[last] not in (WordClass.HYPHEN, WordClass.ORDINAL):
                break
            last += step
        return range(first, last) if self._is_list else range(last + 1, first + 1)

    def sign(self, label: str, offsets: Offsets) -> TargetSign:
        """Signs must be asked for in order, since the later ones of a list share the name of the first."""
        last = self._last
        if last and not self._is_list and _LISTED.fullmatch(self._line.target, last.offsets[1], offsets[0]):
            return TargetSign(label, offsets, last.name, last.term, last.span)
        name, words = self._beside(offsets), self._line.located.words
        edge = -1 if not name else words[name[0]].start if self._is_list else words[name[-1]].end
        return TargetSign(label, offsets, name, *self._spans.get(edge, (None, None)))

    def accept(self, sign: TargetSign) -> TargetSign:
        self._last = sign
        return sign


def _find_in_target(signs: LineSigns) -> None:
    line = signs.line
    japanese, english = line.numbers
    own = {sign.offsets[0] for sign in signs.source}
    values = {number.value for number in japanese if number.start not in own and number.weight > Weight.HINT}
    measures = {number.start: number.value for number in english if number.unit or number.ordinal}
    plain = {number.start: number.value for number in english}
    text = _INDEX.sub(lambda index: unicodedata.normalize("NFKC", index[0]), line.target)
    found: dict[Offsets, str] = {}
    taken = {offset for reference in line.references[1] for offset in range(reference.start, reference.end)}
    for label in sorted(signs.implied, key=lambda label: (-len(label), label)):
        for start, end in _places(label, line, text):
            # "FIG. 1" and "1 mm" are no use of the sign 1, if the Japanese has such a number too.
            is_number = plain.get(start) in values and (
                start in measures or _NUMBERED.search(line.target, max(0, start - 20), start)
            )
            if not is_number and taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                found[start, end] = label
    written = {plain_label(match[0]) for match in SIGN.finditer(line.source)}
    others = {
        match.span(): plain_label(match[0])
        for match in _TOKEN.finditer(text)
        if match.start() not in taken and (any(map(str.isdigit, match[0])) or match[0].isupper())
    }
    names = _Names(line, signs.is_list)
    for offsets, label in sorted((found | others).items()):
        sign = names.sign(label, offsets)
        if offsets in found:
            signs.target.append(names.accept(sign))
        elif sign.name and label not in written and not (label.isdecimal() and int(label) in values):
            is_measure = offsets[0] in measures and not label[-1].isalpha()
            if not is_measure and not _NUMBERED.search(line.target, max(0, offsets[0] - 20), offsets[0]):
                signs.strays.append(names.accept(sign))


def _is_quantity(sign: SourceSign, signs: LineSigns) -> bool:
    """Whether the English shows that what looked like a sign is a quantity: 水１００ｇ, "100 g of water"."""
    line = signs.line
    if len(ends := sign.label.split("-")) == 2:
        return bool(re.search(rf"\b{re.escape(ends[0])} (?:to|and) {re.escape(ends[1])}\b", line.target))
    japanese, english = line.numbers
    if not (number := next((number for number in japanese if number.start == sign.offsets[0]), None)):
        return False
    taken = {other.offsets[0] for other in signs.target}
    spare = [other for other in english if other.weight and other.start not in taken]
    if number.unit:
        # With no space before its letter, "12A" after a name is a sign too.
        taken = {other.offsets[0] for other in signs.strays if other.term and other.label[-1].isalpha()}
        return any(n.unit and n.unit.dimension == number.unit.dimension and n.start not in taken for n in spare)
    is_only_one = sum(other.value == number.value for other in japanese if other.weight) == 1
    written = (line.target[other.start : other.end] for other in spare if other.value == number.value != 1)
    return (
        is_only_one
        and sign.label.isdigit()
        and any(text != sign.label and not text.endswith(("second", "rd", "th")) for text in written)
    )


def _drop_quantities(signs: LineSigns) -> None:
    found = {sign.label for sign in signs.target}
    if all(sign.label in found for sign in signs.source):
        return
    # Uses that read alike get the same answer, so one of them is judged.
    amounts = {number.start: (number.value, number.unit) for number in signs.line.numbers[0]}
    uses = [((sign.label, amounts.get(sign.offsets[0])), sign) for sign in signs.source]
    quantities = {key for key, sign in dict(uses).items() if sign.label not in found and _is_quantity(sign, signs)}
    kept = [sign for key, sign in uses if key not in quantities]
    if len(kept) < len(signs.source):
        measures = {number.start for number in signs.line.numbers[1] if number.unit}
        signs.source, signs.strays = kept, [sign for sign in signs.strays if sign.offsets[0] not in measures]


def read_signs(lines: Sequence[Line]) -> list[LineSigns]:
    in_prose = [_in_prose(line) for line in lines]
    known = {label for signs in in_prose for label in signs.implied}
    found = [_in_list(signs.line, known) or signs for signs in in_prose]
    for signs in found:
        _find_in_target(signs)
        _drop_quantities(signs)
        if not signs.source:  # then a stray is a sign only if the document has it, and otherwise a number
            signs.strays = [sign for sign in signs.strays if sign.label in known]
    return found
