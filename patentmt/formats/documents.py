"""Opening a document of any format, which its name tells."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.formats.bitext import Bitext, XliffSource
from patentmt.formats.document import Document
from patentmt.formats.docx import Docx
from patentmt.formats.lines import open_bytes, plain_suffix, read_lines
from patentmt.formats.patent_xml import PatentXml
from patentmt.formats.plaintext import JsonLinesDocument, TextDocument
from patentmt.formats.xml import load_xml, local_name

MAX_TEXT_CHARACTERS = 20_000_000

XLIFF_SUFFIXES = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")
BILINGUAL_SUFFIXES = (*XLIFF_SUFFIXES, ".tmx")
JSON_SUFFIXES = (".jsonl", ".ndjson")
STRUCTURED_SUFFIXES = (".xml", ".docx", *JSON_SUFFIXES)
UNREADABLE_SUFFIXES = (
    ".pdf",
    ".doc",
    ".rtf",
    ".odt",
    ".htm",
    ".html",
    ".zip",
    ".xlsx",
    ".json",
    ".tmx",
    ".tbx",
    ".utx",
)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name into a fault that was found where it was not known."""
    try:
        yield
    except PatentmtError as error:
        if str(error).startswith(str(path)):
            raise
        raise PatentmtError(str(error), path) from error


def _declares_xml(path: Path) -> bool:
    """Gazettes are often passed on as .txt."""
    if not path.is_file():
        return False
    with open_bytes(path) as file:
        return file.read(8).removeprefix(codecs.BOM_UTF8).startswith(b"<?xml")


def open_document(path: Path) -> Document:
    """A patent in either language. Of an XLIFF file it is the Japanese side, and an unknown name means text."""
    suffix = plain_suffix(path)
    with naming(path):
        if suffix in UNREADABLE_SUFFIXES:
            raise PatentmtError(f"{suffix} files are not read as patents. Give text, XML, DOCX, XLIFF or JSON lines.")
        if suffix == ".docx":
            return Docx(path)
        if suffix in (".xml", *XLIFF_SUFFIXES) or _declares_xml(path):
            root = load_xml(path)
            return XliffSource(root, path) if local_name(root) == "xliff" else PatentXml(root)
        if suffix in JSON_SUFFIXES:
            return JsonLinesDocument(read_lines(path, MAX_TEXT_CHARACTERS, max_line=MAX_TEXT_CHARACTERS), path)
        return TextDocument(read_lines(path, MAX_TEXT_CHARACTERS))


def open_bitext(path: Path) -> Bitext:
    with naming(path):
        return Bitext(load_xml(path), path)
