"""Refuse inputs that do not belong together."""

import math
from collections.abc import Sequence

from patentmt.errors import PatentmtError
from patentmt.formats.phrases import PhraseFile
from patentmt.replace.lexical import LexicalEvidence
from patentmt.text.english import tokenize
from patentmt.text.japanese import analyze
from patentmt.text.wordclass import classify

_SAMPLE_LINES = 40
_LEAST_NOUNS = 20
_ADVICE = "It belongs to another text: make it again with `patentmt smt phrases`."


def _squeezed(sentence: str) -> str:
    return "".join(sentence.split())


def source_of(phrases: PhraseFile, target: Sequence[str], source: Sequence[str] | None = None) -> list[str]:
    """The sentences that phrases.tsv quotes, a line for each of `target`'s, once it is seen to belong to this text."""
    sentences = [""] * len(target) if source is None else list(source)
    # Blank lines at the end do not count. With a source, its text shows where the end is.
    least = max((number for number, line in enumerate(source or target, 1) if line.strip()), default=0)
    most = len(target) if source is None else math.inf
    for row in phrases.rows:
        if row.line > len(target):
            raise PatentmtError(
                f"has a phrase of line {row.line}, but the text has {len(target)}. {_ADVICE}", phrases.path
            )
        if row.lines is not None and not least <= row.lines <= most:
            raise PatentmtError(f"is for a text of {row.lines} lines, not {len(target)}. {_ADVICE}", phrases.path)
        known = sentences[row.line - 1]
        if source is None and not known:
            sentences[row.line - 1] = row.source
        elif known != row.source and _squeezed(known) != _squeezed(row.source):
            raise PatentmtError(f"quotes another sentence for line {row.line}. {_ADVICE}", phrases.path)
    if source is None and _is_unrelated(sentences, target):
        raise PatentmtError(
            f"the translation shares next to no words with the sentences quoted here. {_ADVICE} "
            "If it does belong, show that with --source.",
            phrases.path,
        )
    return sentences


def _nouns_found(source: str, target: str) -> list[bool]:
    words = tokenize(target)
    nouns = [m for m in analyze(source) if m.pos == "名詞" and m.subpos in ("一般", "サ変接続", "固有名詞")]
    return list(LexicalEvidence(nouns, words, classify(words)).matrix.max(axis=1, initial=0) > 0.8)


def _is_unrelated(source: Sequence[str], target: Sequence[str]) -> bool:
    """Whether few nouns have a translation in their own line, and hardly more than in some other line."""
    lines = [index for index, sentence in enumerate(source) if sentence]
    lines = lines[:: max(1, len(lines) // _SAMPLE_LINES)]
    own = [found for index in lines for found in _nouns_found(source[index], target[index])]
    if len(own) < _LEAST_NOUNS or sum(own) >= 0.3 * len(own):
        return False
    others = (_nouns_found(source[index], target[(index + len(target) // 2) % len(target)]) for index in lines)
    return sum(own) <= 1.5 * sum(map(sum, others)) + 0.03 * len(own)
