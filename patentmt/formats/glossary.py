"""Glossaries: TSV, CSV, xlsx, UTX and TBX, with Japanese and English in either order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.formats.lines import plain_suffix
from patentmt.formats.memory import language
from patentmt.formats.table import Row, read_table
from patentmt.formats.xml import XML_LANG, iter_elements
from patentmt.progress import log
from patentmt.text.normalize import JAPANESE, narrow, term_key


@dataclass(frozen=True, slots=True)
class Entry:
    ja: str
    en: str
    row: int


_HEADING = re.compile(
    r"(?P<ja>(?:\w+[:_ ])?(?:ja|jp|jpn|japanese)(?:[-_ ]\w+| ?\(.*\))?|日本語.{0,4}|和文|和名|和訳)"
    r"|(?P<en>(?:\w+[:_ ])?(?:en|eng|english)(?:[-_ ]\w+| ?\(.*\))?|英語.{0,4}|英文|英名|英訳)"
    r"|(?P<side>(?:source|src|target|tgt|translation)(?:[ _]?te(?:rm|xt))?|term|原文|訳文|原語|訳語|用語|対訳)"
)
_REJECTED = re.compile("forbidden|rejected|obsolete|non-standard|deprecated|superseded|notrecommended", re.IGNORECASE)
_LATIN_WORD = re.compile("[A-Za-z]{2}")


def read_glossary(path: str | Path) -> dict[str, str]:
    """Japanese terms, as the file spells them, with their English. A term may have only one translation."""
    suffix = plain_suffix(path := Path(path))
    entries = _tbx_entries(path) if suffix in (".tbx", ".xml") else table_entries(read_table(path), path)
    seen: dict[str, Entry] = {}
    for entry in entries:
        first = seen.setdefault(term_key(entry.ja), entry)
        # A termbase lists synonyms by design, and its first is the one to use.
        if first.en.lower() != entry.en.lower() and suffix not in (".tbx", ".xml", ".utx"):
            raise PatentmtError(
                f"{entry.ja} is {entry.en!r} here, but {first.en!r} on line {first.row}. Keep one of the two.",
                path,
                entry.row,
            )
    if not seen:
        log.warning("%s holds no terms.", path)
    return {entry.ja: entry.en for entry in seen.values()}


def _clean(cell: str) -> str:
    return " ".join(cell.split())


def _heading_kind(cell: str) -> str | None:
    match = _HEADING.fullmatch(narrow(cell).lstrip("#").strip().lower())
    return match.lastgroup if match else None


def _is_header(row: Row, *, is_first: bool) -> bool:
    """Further down, 英語 and English are a term and its translation."""
    if len(headings := [(cell, kind) for cell in row.cells[:20] if (kind := _heading_kind(cell))]) < 2:
        return False
    return is_first or len({kind for _, kind in headings}) > 1 or len({cell.isascii() for cell, _ in headings}) == 1


def _columns(rows: Sequence[Row], header: Sequence[str], path: Path) -> tuple[int, int]:
    """The Japanese and the English column: by their headings, or else by their script."""
    width = max(len(row.cells) for row in rows)
    kinds = list(map(_heading_kind, header))
    headed = [column for column, kind in enumerate(kinds) if kind] or range(width)
    cells = {column: [row.cells[column] for row in rows[:2000] if column < len(row.cells)] for column in headed}
    japanese = {column: sum(bool(JAPANESE.search(cell)) for cell in cells[column]) for column in headed}
    english = {
        column: sum(bool(_LATIN_WORD.search(narrow(cell))) and not JAPANESE.search(cell) for cell in cells[column])
        for column in headed
    }

    def pick(kind: str, counts: dict[int, int]) -> int | None:
        named = [column for column in counts if kinds and kinds[column] == kind]
        filled = [column for column, count in counts.items() if count and 2 * count >= max(counts.values())]
        return next(iter(named + filled), None)

    ja = pick("ja", japanese)
    en = pick("en", {column: count for column, count in english.items() if column != ja})
    if ja is None or en is None:
        raise PatentmtError(
            "needs a column of Japanese and a column of English, parted by tabs, commas or semicolons.",
            path,
            rows[0].number,
        )
    return ja, en


def _is_title(row: Row, columns: tuple[int, int]) -> bool:
    """A row that only lacks its translation has an empty second cell, and its term in the right column."""
    filled = [column for column, cell in enumerate(row.cells) if cell.strip()]
    is_in_place = filled[0] == columns[0 if JAPANESE.search(row.cells[filled[0]]) else 1]
    return len(filled) == 1 and (len(row.cells) == 1 or not is_in_place)


def table_entries(rows: Sequence[Row], path: Path) -> Iterator[Entry]:
    """The entries of a table, less its title rows, header and # comments."""
    headers = [index for index, row in enumerate(rows) if _is_header(row, is_first=not index)]
    header = rows[headers[0]].cells if headers else []
    skipped = set(headers) | set(range(headers[0] if headers and headers[0] < 20 else 0))
    body = [row for index, row in enumerate(rows) if index not in skipped and not row.cells[0].startswith("#")]
    if not body:
        return
    columns = _columns(body, header, path)
    while len(body) > 1 and not header and _is_title(body[0], columns):
        log.warning("%s, line %d: read as a title.", path, body.pop(0).number)
    status = [column for column, name in enumerate(header) if "status" in name.lower()]
    for row in body:
        ja, en = (_clean(row.cells[column]) if column < len(row.cells) else "" for column in columns)
        if status and any(_REJECTED.search(cell) for column, cell in enumerate(row.cells) if column in status):
            continue
        if not ja or not en:
            missing = f"{ja or en!r} has no {'English' if ja else 'Japanese'}" if ja or en else "this row has no term"
            raise PatentmtError(f"{missing}. Fill in the empty cell, or delete the row.", path, row.number)
        if JAPANESE.search(en) and not JAPANESE.search(ja):
            ja, en = en, ja
        yield Entry(ja, narrow(en), row.number)


def _tbx_entries(path: Path) -> Iterator[Entry]:
    concept = None
    for concept in iter_elements(path, "termEntry", "conceptEntry"):
        terms: dict[str, list[str]] = {"ja": [], "en": []}
        for section in concept.iter("{*}langSet", "{*}langSec"):
            found = terms.get(language(section.get(XML_LANG, "")), [])
            for term in section.iter("{*}term"):
                notes = " ".join(text for note in term.itersiblings() for text in note.itertext())
                if (text := _clean("".join(term.itertext()))) and not _REJECTED.search(notes):
                    found.insert(0 if "preferred" in notes.lower() else len(found), text)
        for ja in terms["ja"] if terms["en"] else ():
            yield Entry(ja, terms["en"][0], concept.sourceline or 1)
    if concept is None:
        raise PatentmtError("holds no termEntry or conceptEntry, so it is not a TBX glossary.", path)
