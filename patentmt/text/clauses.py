"""Sentences too long for an engine: cut into clauses, and put together again in English order.

A Japanese claim names its subject last and an English one first: 「Ａと、Ｂと、を備え、ＣであるＸ。」 is
"An X comprising: A; and B, wherein C."
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from patentmt.text.claims import JAPANESE_REFERENCE, find_references
from patentmt.text.inflection import indefinite_article
from patentmt.text.japanese import Morpheme, analyze
from patentmt.text.normalize import narrow
from patentmt.text.sentences import outside_brackets

Fits = Callable[[str], bool]

# These are matched in narrow characters.
_COMMA = r"[、,]?\s*"
_DEPENDENCY = re.compile(
    f"(?:前記)?{JAPANESE_REFERENCE}"
    r"(?:まで)?(?:のうち|の内)?の?(?:(?:いずれ|何れ)かの?[1一]?[項つ]?)?に?(?:記載の|記載された|係る|の)" + _COMMA
)
_CHARACTERIZED = re.compile(rf"{_COMMA}(?:こと|事|点)?を(?:特徴|特長)と(?:する|した){_COMMA}$")
_PREAMBLE = re.compile(r"(?:であって|において|に於いて|に於て)[、,]\s*")
_FURTHER = "(?:さらに|更に)[、,]?"
_COMPRISING = re.compile(
    rf"(?:(?<!こ)と{_COMMA}|[、,]\s*|\n)(?:を({_FURTHER})?(?:少なくとも)?(?:備え|具え|有[しす]|具備[しす]|包含[しす]|含[みむ])"
    r"|から(?:な[りる]|構成(?:され|し)))(?:ており|ている|てなる|る|た)?(?:[、,]\s*|\s*$)"
)
_TOPIC = re.compile(r"\s*(?:前記|上記|当該|該)([^、,]{1,30})[はが][、,]\s*")
_FINITE = {"おる": "いる", "有す": "有する", "備え": "備える"}  # where IPAdic's base form is not what patents write
_ADVERBIAL = {"基づく", "応じる", "従う", "伴う", "よる", "沿う", "対する", "加える", "比べる"}


@dataclass(frozen=True)
class Clause:
    lead: str  # the English that stands before it
    japanese: str
    article: Literal["a", "the", ""] = ""  # for the subject of a claim


def _commas(text: str) -> list[tuple[int, Sequence[Morpheme]]]:
    """The offset after each comma or line break outside brackets, with the two morphemes before it."""
    outer = outside_brackets(text)
    morphemes = analyze(text)
    found = []
    for index, (morpheme, following) in enumerate(pairwise(morphemes)):
        if morpheme.text in "、,;" and outer[morpheme.start] != "_" and index:
            if not (morphemes[index - 1].text.isascii() and following.text.isascii()):  # 1,000 and 12a,12b
                found.append((following.start, morphemes[max(index - 2, 0) : index]))
        elif following.text not in "、,;" and "\n" in outer[morpheme.end : following.start]:
            found.append((following.start, morphemes[max(index - 1, 0) : index + 1]))
    return [(end, before) for end, before in found if text[end] != "を"]


def _cut(text: str, offsets: Iterable[int]) -> list[str]:
    pieces = (text[start:end].strip("、，,；; \u3000\n") for start, end in pairwise([0, *offsets, len(text)]))
    return [piece for piece in pieces if piece]


def _statements(text: str) -> list[str]:
    """The coordinate clauses of a text, each with a subject of its own and made a full sentence."""
    outer = outside_brackets(text)
    ends = [
        end
        for end, before in _commas(text)
        if before[-1].pos in ("動詞", "助動詞", "形容詞") and before[-1].text != before[-1].base
        if before[-1].base not in _ADVERBIAL and re.match("[^、,]{1,40}[はが]", outer[end : end + 41])
    ]
    statements = []
    for piece in _cut(text, ends):
        last = analyze(piece)[-1]
        is_open = last.pos in ("動詞", "形容詞") or last.base in ("ある", *_FINITE)
        statements.append((piece[: last.start] + _FINITE.get(last.base, last.base) if is_open else piece) + "。")
    return statements


def _elements(text: str) -> list[str]:
    """The members of a list 「Ａと、Ｂと、Ｃ」."""
    commas = _commas(text)
    ends = [end for end, before in commas if before[-1].text == "と" and before[0].pos not in ("動詞", "助動詞")]
    ends = ends or [end for end, before in commas if "\n" in text[before[-1].end : end] and before[-1].pos == "名詞"]
    return [piece.removesuffix("と") if not piece.endswith("こと") else piece for piece in _cut(text, ends)]


def _stretches(text: str, fits: Fits, *, anywhere: bool = False) -> list[str]:
    """As few stretches between commas as fit. Commas after a verb or と part least, and those after は or を most."""
    if fits(text):
        return [text]
    commas = [
        end
        for end, before in _commas(text)
        if before[-1].pos in ("動詞", "助動詞")
        or before[-1].text == "と"
        or (anywhere and before[-1].text not in "はがを")
    ]
    ends, start = [], 0
    for end, following in pairwise([*commas, len(text)]):
        if not fits(text[start:following]):
            ends.append(start := end)
    pieces = _cut(text, ends)
    return pieces if anywhere else [part for piece in pieces for part in _stretches(piece, fits, anywhere=True)]


def _series(lead: str, texts: Sequence[str], separator: str, fits: Fits) -> list[Clause]:
    leads = [lead] + [f"{separator} "] * (len(texts) - 2) + [f"{separator} and "]
    return [
        Clause(", " if index else lead, stretch)
        for lead, text in zip(leads, texts, strict=False)
        for index, stretch in enumerate(_stretches(text, fits))
    ]


def _subject_start(text: str) -> int:
    """Where the noun phrase that ends the text starts."""
    outer = outside_brackets(text)
    start = len(text)
    for morpheme in reversed(analyze(text)):
        is_stem = morpheme.pos == "動詞" and morpheme.text != morpheme.base and morpheme.end == start < len(text)
        in_brackets = outer[morpheme.start] in "_()"
        if (morpheme.pos in ("名詞", "接頭詞") and morpheme.subpos != "非自立") or is_stem or in_brackets:
            start = morpheme.start
        elif morpheme.text not in ("の", "・", "-"):
            break
    return start


def _according_to(reference: str) -> str:
    *others, last = numbers = sorted(find_references(reference)[0].claims)
    if len(numbers) > 2 and numbers == list(range(numbers[0], last + 1)):
        return f" according to any one of claims {numbers[0]} to {last}"
    return f" according to claim {', '.join(map(str, others))}{' or ' * bool(others)}{last}"


def _body(text: str, subject: str, fits: Fits, *, dependent: bool) -> list[Clause]:
    """What a claim says of its subject: the elements that it comprises, then the rest."""
    clauses = []
    topic = _TOPIC.match(narrow(text))
    if topic and subject.endswith(topic[1]) and _COMPRISING.search(outside_brackets(text)):
        text, topic = text[topic.end() :], None
    # After 「前記Ｙは、」 the elements are Y's and not the subject's.
    if not topic and (verb := _COMPRISING.search(outside_brackets(text))):
        opening = re.match(rf"\s*{_FURTHER}", narrow(text))
        lead = ", further comprising: " if verb[1] or opening else ", comprising: " if dependent else " comprising: "
        clauses = _series(lead, _elements(text[opening.end() if opening else 0 : verb.start()]), ";", fits)
        text = text[verb.end() :]
    return clauses + _series(", wherein ", _statements(text), ",", fits)


def split_claim(text: str, fits: Fits) -> list[Clause]:
    """The clauses of a claim in English order."""
    text = re.sub(r"\s+", lambda space: "\n" if "\n" in space[0] else " ", text.strip()).rstrip("。．.")
    start = _subject_start(text)
    according = ""
    body, subject = text[:start], text[start:]
    for dependency in _DEPENDENCY.finditer(narrow(text)):
        if start <= dependency.end() < len(text):
            body, subject = text[: dependency.start()], text[dependency.end() :]
            according = _according_to(dependency[0])
    if not subject and (colon := re.search(":\\s*\n", outside_brackets(text))):  # 「…硬化体：」, then definitions
        head = text[: colon.start()]
        opening = [Clause("", head)] if fits(head) else split_claim(head, fits)
        return opening + _series(": ", _statements(text[colon.end() :]), ";", fits)
    if not subject or not fits(subject):
        return split_sentence(text, fits)
    if characterized := _CHARACTERIZED.search(narrow(body)):
        body = body[: characterized.start()]

    head, known = subject, []
    name = re.sub(r"\(_*\)", "", outside_brackets(subject))[-2:]
    for match in _PREAMBLE.finditer(outside_brackets(body)):
        preamble = body[: match.start()]
        if re.sub(r"\(_*\)", "", outside_brackets(preamble)).endswith(name):
            body = body[match.end() :]
            if (parent := _DEPENDENCY.match(narrow(preamble))) and _subject_start(preamble) <= parent.end():
                according = _according_to(parent[0])
            elif fits(preamble) and not according:
                head = preamble
            else:
                known = _body(preamble[: _subject_start(preamble)], subject, fits, dependent=bool(according))
            break
    clauses = _body(body.rstrip("、，, \u3000\n"), subject, fits, dependent=bool(according or known or head != subject))
    if known and clauses and any("wherein" in clause.lead for clause in known):
        clauses[0] = Clause(clauses[0].lead.replace(", ", "; and "), clauses[0].japanese)
    if not (clauses := known + clauses):
        return split_sentence(text, fits)
    first = Clause(according + clauses[0].lead, clauses[0].japanese)
    return [Clause("", head, "the" if according else "a"), first, *clauses[1:]]


def split_sentence(text: str, fits: Fits) -> list[Clause]:
    """The clauses of any other sentence, in their own order."""
    statements = _statements(text.strip().rstrip("。．.")) or [text]
    return _series("", statements, ";", fits)


def join_clauses(clauses: Sequence[Clause], translations: Sequence[str]) -> str:
    """One English sentence from the translations of its clauses."""
    sentence = ""
    for clause, english in zip(clauses, translations, strict=True):
        english = english.strip().rstrip(".,;: ")
        if (sentence or clause.article) and re.match("[A-Z][a-z]+\\b|A [a-z]", english):
            english = english[0].lower() + english[1:]
        if clause.article:
            english = re.sub("(?i)^(?:an?|the) ", "", english)
            english = f"{'The' if clause.article == 'the' else indefinite_article(english).title()} {english}"
        sentence += clause.lead + english
    return sentence + "."
