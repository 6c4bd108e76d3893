"""Tables as people save them: TSV, CSV with any usual separator, or xlsx. Cells that are written stay text."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.formats.archive import open_archive
from patentmt.formats.lines import MAX_LINE_CHARACTERS, open_output, plain_suffix, read_lines, write_lines

MAX_SHEET_BYTES, MAX_COLUMNS = 256 << 20, 256

_SEPARATORS = "\t,;|"
_FORMULA_START = re.compile(r"'*[=+\-@]")
_TAB_CELL = re.compile(r'(?:"((?:[^"]++|"")*+)"|([^\t\n]*+))([\t\n])')


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # its line in the file, or row in the sheet
    cells: list[str]


def read_table(path: Path) -> list[Row]:
    """The rows that hold anything."""
    rows = _sheet_rows(path) if plain_suffix(path) in (".xlsx", ".xlsm") else _text_rows(path)
    return [row for row in rows if any(map(str.strip, row.cells))]


def _sheet_rows(path: Path) -> Iterator[Row]:
    import openpyxl

    try:
        with open_archive(path, MAX_SHEET_BYTES) as archive:
            for sheet in openpyxl.load_workbook(archive.fp, read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some writers state them wrongly
                    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
                        if values[MAX_COLUMNS:].count(None) < len(values) - MAX_COLUMNS:
                            raise PatentmtError(f"has a cell past the limit of {MAX_COLUMNS} columns.", path, number)
                        yield Row(number, ["" if value is None else str(value) for value in values[:MAX_COLUMNS]])
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:
        raise PatentmtError(f"not a readable workbook ({error}). Save it again as xlsx or CSV.", path) from error


def _text_rows(path: Path) -> Iterator[Row]:
    lines = read_lines(path)
    if len(lines) == 1:  # rows that end in CR, to which something has added a last LF
        lines = lines[0].split("\r")
    sample = [line for line in lines if line.strip() and not line.startswith("#")][:200]
    found = Counter(separator for line in sample for separator in _SEPARATORS if separator in line)
    # Terms and sentences hold commas far more often than tabs.
    separator = "\t" if 2 * found["\t"] >= len(sample) else max(_SEPARATORS, key=lambda mark: found[mark])
    return _tab_rows(lines) if separator == "\t" else _csv_rows(lines, separator, path)


def _tab_rows(lines: Sequence[str]) -> Iterator[Row]:
    """A quotation mark is plain text here, unless a spreadsheet has set a pair of them around a whole cell."""
    if not any('\t"' in line or line.startswith('"') for line in lines):
        yield from (Row(number, list(map(_unguard, line.split("\t")))) for number, line in enumerate(lines, 1))
        return
    number, cells, breaks = 1, [], 0
    for match in _TAB_CELL.finditer("".join(line + "\n" for line in lines)):
        quoted, plain, end = match.groups()
        cells.append(_unguard(plain if quoted is None else quoted.replace('""', '"')))
        breaks += match[0].count("\n")
        if end == "\n":
            yield Row(number, cells)
            number, cells, breaks = number + breaks, [], 0


def _csv_rows(lines: Sequence[str], separator: str, path: Path) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            if not lines[number - 1].lower().startswith("sep="):  # Excel's hint
                yield Row(number, [_unguard(cell) for cell in cells])
            number = reader.line_num + 1
    except csv.Error as error:
        raise PatentmtError(f"not valid CSV ({error}). Look for an unpaired quotation mark.", path, number) from error


def _guard(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA_START.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA_START.match(cell) else cell


def _tab_cell(cell: str | int) -> str:
    if isinstance(cell, int):
        return str(cell)
    cell = _guard(cell).replace("\t", " ").replace("\n", " ").replace("\r", " ")
    return '"' + cell.replace('"', '""') + '"' if cell.startswith('"') else cell


def write_table(path: Path, rows: Iterable[Sequence[str | int]]) -> None:
    """As xlsx or CSV if the name says so, and otherwise as TSV, where a tab or line end in a cell becomes a space."""
    suffix = plain_suffix(path)
    if suffix == ".xlsx":
        _write_sheet(path, rows)
    elif suffix == ".csv":
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([_guard(str(cell)) for cell in row] for row in rows)
        with open_output(path) as file:
            file.write(text.getvalue().encode("utf-8-sig"))  # without the mark, Japanese Excel reads cp932
    else:
        write_lines(path, ("\t".join(map(_tab_cell, row)) for row in rows))


def _write_sheet(path: Path, rows: Iterable[Sequence[str | int]]) -> None:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()

    def text_cell(text: str) -> WriteOnlyCell:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", text))
        cell.data_type = "s"
        return cell

    for row in rows:
        sheet.append([text_cell(cell) if isinstance(cell, str) else cell for cell in row])
    with open_output(path) as file:
        book.save(file)
