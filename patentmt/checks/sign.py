"""Reference signs that are lost, changed or on the wrong part, and signs with two names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from patentmt.checks.document import Document
from patentmt.checks.evidence import fit
from patentmt.checks.finding import Finding, Offsets, Severity
from patentmt.checks.line import Line, Mention, quoted
from patentmt.checks.sign_uses import LineSigns, SourceSign, TargetSign
from patentmt.replace.locator import FOUND
from patentmt.text.inflection import wording
from patentmt.text.normalize import JAPANESE
from patentmt.text.signs import all_labels
from patentmt.text.wordclass import ORDINALS, WordClass

_CLEAR_FIT = 0.6
_CLEAR_LEAD = 0.3
# Signs are given anew in each example or flow chart to what these name, or they name any part at all.
_REUSED = ("ステップ", "工程", "符号", "番号", "数字", "矢印", "線", "例", "構成部")


@dataclass(frozen=True, slots=True)
class Naming:
    line: Line
    text: str
    offsets: Offsets
    term: str  # the key of the Japanese term


@dataclass
class Names:
    """What one sign is called in a document: its uses by term key, and by English wording."""

    japanese: defaultdict[str, list[Naming]] = field(default_factory=lambda: defaultdict(list))
    english: defaultdict[str, list[Naming]] = field(default_factory=lambda: defaultdict(list))


def _part(sign: SourceSign) -> str:
    return f"{sign.mention.phrase.text} {sign.label}" if sign.mention else sign.label


def _with_name(line: Line, sign: TargetSign) -> Offsets:
    start, end = sign.offsets
    end += line.target.startswith(")", end) and line.target.endswith("(", 0, start)
    if sign.span:
        return min(sign.span.start, start), max(sign.span.end, end)
    return min(line.located.words[sign.name[-1]].start, start) if sign.name else start, end


def _unsigned(signs: LineSigns, sign: SourceSign) -> Offsets | None:
    """Where the English names the sign's part with no sign, if the Japanese never does."""
    if not sign.mention:
        return None
    term = sign.mention.term
    signed = {other.span for other in (*signs.target, *signs.strays)}
    bare = [span for other, span in signs.line.spans(FOUND) if other is term and span not in signed]
    return (bare[-1].start, bare[-1].end) if len(bare) > sum(not mention.signs for mention in term.mentions) else None


def _lost_or_changed(signs: LineSigns, names: dict[str, Names]) -> Iterator[Finding]:
    line, strays = signs.line, list(signs.strays)
    present = {sign.label for sign in signs.target}
    for label in signs.shortfall():
        uses = [sign for sign in reversed(signs.source) if sign.label == label]
        sign = next((sign for sign in uses if _unsigned(signs, sign)), uses[0])
        term = sign.mention.term if sign.mention else None
        alike = [
            stray
            for stray in strays
            if stray.label[0].isdigit() == label[0].isdigit() and (stray.term is None or label not in present)
        ]
        if stray := next(iter([stray for stray in strays if stray.term is term and term] or alike), None):
            strays.remove(stray)
            message = f"{_part(sign)} has the sign {stray.label} in the English."
            yield line.finding("sign", "error", message, label, sign.offsets, _with_name(line, stray))
        elif label not in present and not _is_within_range(signs, label):
            severity: Severity = "error" if any(map(str.isdigit, label)) else "warning"
            message = f"The sign of {_part(sign)} is missing from the English."
            yield line.finding("sign", severity, message, label, sign.offsets, _unsigned(signs, sign))
        elif bare := _unsigned(signs, sign):
            message = f"{quoted(line.english(bare))} lacks its sign {label} here."
            yield line.finding("sign", "warning", message, label, sign.offsets, bare)
        elif not sign.mention and line.source.endswith("(", 0, sign.offsets[0]):
            message = f"The sign {label} stands less often in the English than in the Japanese."
            yield line.finding("sign", "warning", message, label, sign.offsets)
    for stray in strays:
        known = names[stray.label].japanese if stray.label in names else {}
        if stray.term and stray.term.key not in known and any(map(str.isdigit, stray.label)):
            message = f"{stray.term.text} has no sign {stray.label} in the Japanese."
            yield line.finding("sign", "error", message, stray.label, None, _with_name(line, stray))


def _is_within_range(signs: LineSigns, label: str) -> bool:
    """The English may write "12a to 12c" for a list."""
    ends = zip(signs.target, signs.target[1:], strict=False)
    ranges = (
        f"{a.label}~{b.label}"
        for a, b in ends
        if signs.line.target[a.offsets[1] : b.offsets[0]].strip() in ("to", "through", "-", "–", "~")
    )
    return any(label in all_labels(text) for text in ranges)


def _is_in_place(signs: LineSigns, mention: Mention) -> bool:
    """Whether the dictionaries find a part beside each use of its sign."""
    words = signs.line.located.words
    uses = (sign.name for sign in signs.target if sign.label in mention.phrase.signs and sign.name)
    names = {tuple(words[index].text for index in name): name for name in uses}.values()
    return bool(names) and all(fit(signs.line, mention.offsets, name) >= _CLEAR_FIT for name in names)


def _other_term(signs: LineSigns, sign: TargetSign, own: Sequence[Mention]) -> str | None:
    """The term that the words beside a sign translate, if it is not the sign's own."""
    line, keys = signs.line, {mention.term.key for mention in own}
    own_fit = max(fit(line, mention.offsets, sign.name) for mention in own)
    if sign.term and sign.span and sign.term.key not in keys and sign.span.confidence >= FOUND:
        other = sign.term.mentions[0]
        # "The absorbance in the axial direction (A1)" puts a symbol after the whole phrase.
        has_moved = sign.label[0].isdigit() and any(term.key in keys for term, _ in line.spans(FOUND))
        is_signed = any(mention.signs for mention in sign.term.mentions)
        if (is_signed or has_moved) and fit(line, (other.start, other.end), sign.name) >= own_fit:
            return sign.term.text
    rivals = {other.mention.term.key: other.mention for other in signs.source if other.mention}
    least = max(_CLEAR_FIT, own_fit + _CLEAR_LEAD)
    fitting = (
        rival for key, rival in rivals.items() if key not in keys and fit(line, rival.offsets, sign.name) >= least
    )
    return next((rival.term.text for rival in fitting if not _is_in_place(signs, rival)), None)


def _other_ordinal(signs: LineSigns, sign: TargetSign, own: Sequence[Mention]) -> str | None:
    """The 第２電極 of "second electrode 11", where 11 is the first one's sign."""
    line = signs.line
    ordinals = [line.located.words[n].text.lower() for n in sign.name if line.classes[n] == WordClass.ORDINAL]
    if len(ordinals) != 1 or {mention.phrase.ordinal for mention in own} & {None, ORDINALS.index(ordinals[0]) + 1}:
        return None
    is_listed = any(len(mention.phrase.signs) > 1 for mention in own)
    is_shared = sum(other.name == sign.name for other in signs.target) > 1
    return None if is_listed or is_shared else f"第{ORDINALS.index(ordinals[0]) + 1}{own[0].term.text}"


def _rightful_part(signs: LineSigns, sign: TargetSign) -> str | None:
    """The Japanese of the part that a sign stands on in the English, if that is not the sign's own."""
    # Mentions of one term are alike to the dictionaries, and a line may hold hundreds.
    mentions = (other.mention for other in signs.source if other.label == sign.label and other.mention)
    own = list({(m.term.key, m.phrase.ordinal, len(m.phrase.signs) > 1): m for m in mentions}.values())
    if not own or not sign.name:
        return None
    return _other_term(signs, sign, own) or _other_ordinal(signs, sign, own)


def _misplaced(signs: LineSigns) -> Iterator[Finding]:
    line = signs.line
    for sign in {(sign.label, sign.term and sign.term.key): sign for sign in signs.target}.values():
        if other := _rightful_part(signs, sign):
            source = next(source for source in signs.source if source.label == sign.label and source.mention)
            assert source.mention
            part = (
                f"第{source.mention.phrase.ordinal}" * bool(source.mention.phrase.ordinal) + source.mention.phrase.text
            )
            place = _with_name(line, sign)
            message = f"The sign {sign.label} belongs to {part}, but {quoted(line.english(place))} puts it on {other}."
            yield line.finding("sign", "error", message, sign.label, source.offsets, place)


def collect_names(document: Document) -> dict[str, Names]:
    """By sign, in order of first use. A name that is on the wrong sign in its line is left out."""
    names: defaultdict[str, Names] = defaultdict(Names)
    for signs in document.signs:
        line = signs.line
        terms = defaultdict(set)
        for source in signs.source:
            if mention := source.mention:
                terms[source.label].add(mention.term.key)
                naming = Naming(line, mention.phrase.text, mention.offsets, mention.term.key)
                names[source.label].japanese[mention.term.key].append(naming)
        for sign in signs.target:
            if sign.span and sign.term and sign.term.key in terms[sign.label] and not _rightful_part(signs, sign):
                naming = Naming(line, sign.span.text, (sign.span.start, sign.span.end), sign.term.key)
                names[sign.label].english[sign.span.wording].append(naming)
    return dict(names)


def _minorities(namings: dict[str, list[Naming]]) -> Iterator[tuple[Naming, Naming]]:
    """The first use of each rarer name, with the first of the commonest."""
    usual, *others = sorted(namings.values(), key=lambda uses: -len(uses))
    yield from ((uses[0], usual[0]) for uses in others)


def _is_variant(first: str, second: str) -> bool:
    """Whether one Japanese name is a short or long form of the other: リング and 環状リング."""
    shorter, longer = sorted((first, second), key=len)
    rest = iter(longer)
    return all(character in rest for character in shorter) or first[-2:] == second[-2:]


def _two_names(label: str, names: Names) -> Iterator[Finding]:
    for rare, usual in _minorities(names.english) if names.english else ():
        if any(naming.term == rare.term for naming in names.english[wording(usual.text)]):
            message = (
                f"The sign {label} has two names: {quoted(rare.text)} here, {quoted(usual.text)} in {usual.line.place}."
            )
            yield rare.line.finding("sign", "warning", message, label, None, rare.offsets)
    for rare, usual in _minorities(names.japanese) if names.japanese and label[0].isdigit() else ():
        if not _is_variant(rare.term, usual.term) and not any(
            name.text.endswith(_REUSED) or not JAPANESE.search(name.text) for name in (rare, usual)
        ):
            message = (
                f"The sign {label} has two names in the Japanese: {rare.text} here, {usual.text} in {usual.line.place}."
            )
            yield rare.line.finding("sign", "warning", message, label, rare.offsets)


def check(document: Document) -> Iterator[Finding]:
    names = collect_names(document)
    for signs in document.signs:
        yield from _lost_or_changed(signs, names)
        yield from _misplaced(signs)
    for label, these in names.items():
        yield from _two_names(label, these)
