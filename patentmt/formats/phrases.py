"""phrases.tsv: a row for each noun phrase of a text, with its translation. docs/formats.md has the columns."""

import json
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.formats.glossary import table_entries
from patentmt.formats.table import Row, read_table, write_table
from patentmt.storage.manifest import check_version

FORMAT_VERSION = 1

_REQUIRED = ("line", "ja", "en", "source")
_SCORES = ("origin", "probability", "inverse", "count", "alternatives", "lexicon")
_COLUMNS = (*_REQUIRED, "start", "end", *_SCORES, "lines", "format")


@dataclass(frozen=True)
class PhraseScores:
    """What an SMT model knows of one translation of one noun phrase."""

    origin: str  # "table": the corpus has the whole phrase; "composed": built from its parts
    probability: float  # p(en | ja); for a composed phrase, the product over its parts
    inverse: float  # p(ja | en), likewise
    count: float  # how often the corpus pairs the two; for a composed phrase, the least over its parts
    alternatives: dict[str, float] = field(default_factory=dict)  # the corpus's other translations, with counts
    lexicon: dict[str, dict[str, float]] = field(default_factory=dict)  # morpheme -> English word -> p(word | morpheme)


@dataclass(frozen=True)
class Phrase:
    line: int  # from 1
    ja: str
    en: str  # empty where the model has no translation
    source: str  # the sentence
    start: int | None = None  # offsets of `ja` in `source`; None stands for wherever it occurs
    end: int | None = None
    scores: PhraseScores | None = None  # None makes the row the user's own choice
    lines: int | None = None  # how many lines the source text has


@dataclass(frozen=True)
class PhraseFile:
    """A file's rows or, if it has only two columns, its pairs, which hold on every line."""

    path: Path
    rows: list[Phrase] = field(default_factory=list)
    pairs: dict[str, str] = field(default_factory=dict)


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _cells(phrase: Phrase) -> list[str | int]:
    scores = [""] * len(_SCORES)
    if known := phrase.scores:
        lexicon = {ja: {en: round(p, 3) for en, p in words.items()} for ja, words in known.lexicon.items()}
        numbers = [f"{number:.6g}" for number in (known.probability, known.inverse, known.count)]
        scores = [known.origin, *numbers, _compact(known.alternatives), _compact(lexicon)]
    cells = [phrase.line, phrase.ja, phrase.en, phrase.source, phrase.start, phrase.end, *scores, phrase.lines]
    return [cell if isinstance(cell, str | int) else "" for cell in (*cells, FORMAT_VERSION)]


def write_phrases(path: Path, phrases: Iterable[Phrase]) -> None:
    write_table(path, chain([_COLUMNS], map(_cells, phrases)))


def read_phrases(path: str | Path) -> PhraseFile:
    if not (table := read_table(path := Path(path))):
        raise PatentmtError("is empty, without even a header. Make it again.", path)
    for index, row in enumerate(table[:20]):
        names = [cell.strip().lower() for cell in row.cells]
        if "line" in names:
            if missing := [name for name in _REQUIRED if name not in names]:
                raise PatentmtError(f"the header lacks the column {missing[0]!r}.", path, row.number)
            return PhraseFile(path, rows=list(_phrases(table[index + 1 :], names, path)))
    for row in table:
        if sum(bool(cell.strip()) for cell in row.cells) > 2:
            raise PatentmtError(f"more than two columns need a header: {', '.join(_REQUIRED)}.", path, row.number)
    return PhraseFile(path, pairs={entry.ja: entry.en for entry in table_entries(table, path)})


def _phrases(rows: Sequence[Row], names: Sequence[str], path: Path) -> Iterator[Phrase]:
    for row in rows:
        try:
            if any(cell.strip() for cell in row.cells[len(names) :]):
                raise ValueError("the row has more cells than the header")
            cells = dict.fromkeys(_COLUMNS, "") | dict(zip(names, row.cells, strict=False))
            check_version(_whole(cells, "format") or FORMAT_VERSION, FORMAT_VERSION, path, row.number)
            yield _phrase(cells)
        except ValueError as error:
            raise PatentmtError(f"{error}.", path, row.number) from error


def _number(cells: Mapping[str, str], name: str) -> float:
    try:
        if 0 <= (number := float(cells[name])) < math.inf:
            return number
    except ValueError:
        pass
    raise ValueError(f"{name} must be a number, not {cells[name]!r}")


def _whole(cells: Mapping[str, str], name: str) -> int | None:
    if not cells[name].strip():
        return None
    if not (number := _number(cells, name)).is_integer():
        raise ValueError(f"{name} must be a whole number, not {cells[name]!r}")
    return int(number)


def _scores(cells: Mapping[str, str]) -> PhraseScores | None:
    if not any(cells[name].strip() for name in ("probability", "inverse", "count")):
        return None
    try:
        alternatives = {en: float(n) for en, n in json.loads(cells["alternatives"].strip() or "{}").items()}
        lexicon = {
            ja: {en: float(p) for en, p in words.items()}
            for ja, words in json.loads(cells["lexicon"].strip() or "{}").items()
        }
    except (ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"alternatives or lexicon is damaged ({error})") from error
    probability, inverse, count = (_number(cells, name) for name in ("probability", "inverse", "count"))
    return PhraseScores(cells["origin"].strip().lower(), probability, inverse, count, alternatives, lexicon)


def _phrase(cells: Mapping[str, str]) -> Phrase:
    line, ja, source = _whole(cells, "line"), cells["ja"].strip(), sys.intern(cells["source"])
    if not line:
        raise ValueError("line must be a number from 1 up")
    if not ja or ja not in source:
        raise ValueError(f"the phrase {ja!r} is not in its source sentence")
    start, end = _whole(cells, "start"), _whole(cells, "end")
    if start is None or end is None or source[start:end] != ja:  # a spreadsheet may have trimmed the sentence
        start = end = None
    return Phrase(line, ja, " ".join(cells["en"].split()), source, start, end, _scores(cells), _whole(cells, "lines"))
