"""Another engine's drafts, opened as source and draft lines whatever their format, and written back with edits."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.formats.document import Document
from patentmt.formats.documents import (
    BILINGUAL_SUFFIXES,
    STRUCTURED_SUFFIXES,
    UNREADABLE_SUFFIXES,
    naming,
    open_bitext,
    open_document,
)
from patentmt.formats.edits import Edit, apply_edits
from patentmt.formats.lines import line_for_line, open_output, plain_suffix, read_lines, write_lines
from patentmt.formats.plaintext import TextDocument
from patentmt.jobs.inputs import walk
from patentmt.jobs.pairing import Row, Span, pair_documents
from patentmt.text.labels import read_label
from patentmt.text.layout import Line, Place, find_passages
from patentmt.text.markup import plain

_LANGUAGE_MARK = re.compile(r"(?i)[._ -](ja|jp|jpn|en|eng)(?:[-_](?:jp|us|gb))?$")


@dataclass
class Draft:
    """One English file with its Japanese, as lists of equal length. Line numbers count from 1."""

    name: Path  # relative to the folder, if there is one
    path: Path
    rows: Sequence[Row] = ()
    file: Document | None = None  # None for a line file, and if it is missing or cannot be read
    documents: list[str] | None = None  # an id for each line; None leaves it to claim and paragraph numbers
    unpaired: list[str] = field(default_factory=list)
    plain: bool = False  # whether line n is line n of the file
    failed: bool = False

    def __post_init__(self) -> None:
        self.source = [row.source for row in self.rows]
        self.target = [row.target for row in self.rows]
        self.places = [row.place for row in self.rows]
        self.locked = {number for number, row in enumerate(self.rows, 1) if row.locked}

    def write(self, edits: Iterable[Edit], output: Path) -> list[Edit]:
        """Write the file in its own format with the edits, and return them less those to locked text or labels."""
        written = [e for e in edits if e.line not in self.locked and e.start >= len(self.rows[e.line - 1].label)]
        lines = apply_edits(self.target, written)  # this also refuses edits that were made for another text
        if self.plain:
            write_lines(output, lines)
        elif self.file is not None:
            changes = defaultdict(list)
            for edit in written:
                for line, change in _in_file(edit, self.rows[edit.line - 1]):
                    changes[line].append(change)
            data = self.file.edited(changes)
            with open_output(output) as file:
                file.write(data)
        return written


def _in_file(edit: Edit, row: Row) -> Iterator[tuple[int, Edit]]:
    """An edit to a row as edits to lines of its file. A term broken over two lines gets its new text on the first."""
    position, new = len(row.label), edit.new
    for span in row.spans:
        start, end = max(edit.start - position, 0), min(edit.end - position, len(span.text))
        if start < end or (start == end and edit.start == edit.end):
            yield span.line, replace(edit, start=span.start + start, end=span.start + end, new=new)
            new = ""
        position += len(span.text) + 1


def _bilingual(path: Path, name: Path) -> Draft:
    file = open_bitext(path)
    rows, unpaired = [], []
    for index, (pair, source, line) in enumerate(zip(file.pairs, file.sources, file.lines, strict=True)):
        japanese, english = (plain(text).replace("\n", " ") for text in (source, line.text))
        if japanese.strip() and english.strip():
            rows.append(Row(pair.name, japanese, (Span(index, 0, english),), "", pair.document, pair.locked))
        elif japanese.strip():
            unpaired.append(f"{pair.name} has no translation.")
    documents = [row.document for row in rows]
    return Draft(name, path, rows, file, documents if len(set(documents)) > 1 else None, unpaired)


def _numbered(texts: Sequence[str]) -> dict[Place, range]:
    passages = find_passages([Line(text) for text in texts])
    return {passage.place: passage.lines for passage in passages if passage.place.kind != "section"}


def _go_by_number(source: Sequence[str], target: Sequence[str], suffixes: set[str]) -> bool:
    """Whether two text files are documents whose lines break differently, and not line files."""
    if not any(map(read_label, source)):
        return False
    japanese, english = _numbered(source), _numbered(target)
    if not (shared := japanese.keys() & english.keys()):
        return False
    if len(source) == len(target):
        # In a line file, a label that one side lacks makes later claims of the same number seem out of place.
        unique = shared - {replace(place, repeat=0) for place in (*japanese, *english) if place.repeat}
        return any(japanese[place].start != english[place].start for place in unique if not place.repeat)
    # A line file that has merely lost lines is a mistake, and must not pass for a document.
    return ".txt" in suffixes or any(len(japanese[place]) != len(english[place]) for place in shared)


def line_draft(path: Path, name: Path, source: Sequence[str], target: Sequence[str], ids: list[str] | None) -> Draft:
    pairs = enumerate(zip(source, target, strict=True))
    rows = [Row(f"line {index + 1}", japanese, (Span(index, 0, english),)) for index, (japanese, english) in pairs]
    return Draft(name, path, rows, documents=ids, plain=True)


def _open(source: Path | None, target: Path, name: Path, docs: Path | None = None) -> Draft:
    paths = [path for path in (target, source, docs) if path]
    suffixes = {plain_suffix(path) for path in (source, target) if path}
    is_text = not suffixes & {*STRUCTURED_SUFFIXES, *BILINGUAL_SUFFIXES, *UNREADABLE_SUFFIXES}
    if len(set(paths)) < len(paths):
        raise PatentmtError("given twice. The Japanese, the English and the ids must be different files.", target)
    if docs and not is_text:
        raise PatentmtError("--docs is for files of one segment a line. Leave it out for documents.", docs)
    if source is None:
        if not suffixes <= {*BILINGUAL_SUFFIXES, ".xml"}:
            raise PatentmtError("holds only one language. Give its Japanese with --source.", target)
        return _bilingual(target, name)
    if plain_suffix(target) in BILINGUAL_SUFFIXES:
        raise PatentmtError("holds its own Japanese. Leave --source out.", target)
    japanese: Document
    english: Document
    if is_text:
        texts = {path: read_lines(path) for path in paths}
        if docs or not _go_by_number(texts[source], texts[target], suffixes):
            targets, sources, *ids = line_for_line(paths, list(texts.values()))
            return line_draft(target, name, sources, targets, ids[0] if ids else None)
        with naming(source):
            japanese = TextDocument(texts[source])
        with naming(target):
            english = TextDocument(texts[target])
    else:
        japanese, english = open_document(source), open_document(target)
    pairing = pair_documents(japanese.lines, english.lines)
    if not pairing.rows:
        raise PatentmtError(f"shares no paragraph number, claim number or heading with {source}.", target)
    documents = None if is_text else [row.document for row in pairing.rows]
    return Draft(name, target, pairing.rows, english, documents, pairing.unpaired)


def _by_name(folder: Path, language: str) -> dict[str, list[Path]]:
    """The documents in a folder by their names less suffix and language: a.ja.txt, a_en.docx and a.en are one."""
    found = defaultdict(list)
    for path in walk(folder):
        suffix = plain_suffix(path)
        if suffix in (".txt", ".ja", ".en", *STRUCTURED_SUFFIXES):
            name = path.relative_to(folder).as_posix().lower()
            name = name[: name.rindex(suffix) + len(suffix) * (suffix in (".ja", ".en"))]
            if not (mark := _LANGUAGE_MARK.search(name)) or mark[1][0] == language[0]:
                found[name[: mark.start()] if mark else name].append(path)
    return found


def _attempt(source: Path | None, target: Path, name: Path) -> Draft:
    try:
        return _open(source, target, name)
    except PatentmtError as error:
        return Draft(name, target, unpaired=[str(error)], failed=True)


def _in_folders(source: Path, target: Path) -> Iterator[Draft]:
    japanese, english = _by_name(source, "ja"), _by_name(target, "en")
    if not japanese.keys() & english.keys():
        raise PatentmtError(f"no file here has the name of a file in {source}.", target)
    for key, paths in english.items():
        for path in paths:
            name = path.relative_to(target)
            found = japanese.get(key, [])
            found = [other for other in found if plain_suffix(other) == plain_suffix(path)] or found
            if len(found) == 1:
                yield _attempt(found[0], path, name)
            else:
                yield Draft(name, path, unpaired=[f"{len(found) or 'No'} Japanese files have this name."])
    for key in sorted(japanese.keys() - english.keys()):
        for path in japanese[key]:
            yield Draft(path.relative_to(source), path, unpaired=["No English file has this name."])


def open_drafts(source: Path | None, target: Path, docs: Path | None = None) -> Iterator[Draft]:
    """The drafts in a file or folder. `source` is None for XLIFF and TMX. In a folder, a bad file stops no other."""
    if source is not None and source.is_dir() != target.is_dir():
        raise PatentmtError(f"give two files or two folders, not {source} and {target}.")
    if not target.is_dir():
        yield _open(source, target, Path(target.name), docs)
    elif docs:
        raise PatentmtError("--docs is for files of one segment a line. Leave it out for folders.", docs)
    elif source is not None:
        yield from _in_folders(source, target)
    elif paths := [path for path in walk(target) if plain_suffix(path) in BILINGUAL_SUFFIXES]:
        yield from (_attempt(None, path, path.relative_to(target)) for path in paths)
    else:
        raise PatentmtError("holds no XLIFF or TMX file. Give the folder of Japanese files with --source.", target)
