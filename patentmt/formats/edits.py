"""edits.jsonl: one JSON object for each edit of a text."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from patentmt.errors import PatentmtError
from patentmt.formats.lines import read_lines
from patentmt.text.controls import escaped


@dataclass(frozen=True, order=True, slots=True)
class Edit:
    line: int  # from 1
    start: int  # character offsets into that line
    end: int
    old: str
    new: str
    ja: str = ""
    confidence: float = 1.0
    kind: str = "glossary"  # smt, glossary, consistency or article


_REQUIRED = {"line": int, "start": int, "end": int, "old": str, "new": str}
_NAMES = [field.name for field in fields(Edit)]


def format_edit(edit: Edit, **more: str) -> str:
    return escaped(json.dumps({name: getattr(edit, name) for name in _NAMES} | more, ensure_ascii=False))


def read_edits(path: Path, file: str | None = None) -> list[Edit]:
    """The edits in a file. If they name the files that they belong to, only those of `file`."""
    edits = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            stored: Any = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise PatentmtError(f"not a JSON object ({error}).", path, number) from error
        for name, kind in _REQUIRED.items():
            if not isinstance(stored, dict) or type(stored.get(name)) is not kind:
                raise PatentmtError(
                    f"an edit needs {name!r}, as {'text' if kind is str else 'a whole number'}.", path, number
                )
        if "\n" in stored["new"]:
            raise PatentmtError("an edit cannot add a line break.", path, number)
        if stored.get("file", file) == file:
            edits.append(Edit(**{name: stored[name] for name in _NAMES if name in stored}))
    return edits


def apply_edits(lines: Sequence[str], edits: Iterable[Edit], path: Path | None = None) -> list[str]:
    """The lines with the edits made. Edits that overlap, or that quote another text, are refused."""
    by_line: defaultdict[int, list[Edit]] = defaultdict(list)
    for edit in sorted(edits, key=lambda edit: (edit.line, edit.start, edit.end)):
        by_line[edit.line].append(edit)
    result = list(lines)
    for number, some in by_line.items():
        if not 1 <= number <= len(lines):
            raise PatentmtError(f"an edit is for line {number}, but the text has {len(lines)} lines.", path)
        text, position = lines[number - 1], 0
        pieces: list[str] = []
        for edit in some:
            if not 0 <= edit.start <= edit.end <= len(text) or text[edit.start : edit.end] != edit.old:
                raise PatentmtError(
                    f"line {number} of the text does not have {edit.old!r} at offset {edit.start}. "
                    "Were these edits made for another text?",
                    path,
                )
            if edit.start < position:
                raise PatentmtError(f"two edits of line {number} overlap at offset {edit.start}.", path)
            pieces += text[position : edit.start], edit.new
            position = edit.end
        result[number - 1] = "".join(pieces) + text[position:]
    return result
