"""Word documents: the package, and the order of its paragraphs."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from copy import copy
from itertools import count
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.formats.archive import open_archive
from patentmt.formats.document import Document, NewLines
from patentmt.formats.docx_changes import track_changes
from patentmt.formats.docx_numbering import Numbering
from patentmt.formats.docx_paragraph import Paragraph
from patentmt.formats.xml import MAX_XML_BYTES, Element, local_name, parse_xml, serialize
from patentmt.text.layout import NO_SECTION, Line
from patentmt.text.markup import Replacement
from patentmt.text.normalize import JAPANESE

_TEXT_PARTS = ("main", "header", "footer", "footnotes", "endnotes", "comments")
_PART_TYPE = re.compile(r"(?:wordprocessingml|ms-word|drawingml)\.(?:.*\.)?(\w+)\+xml$")


class Docx(Document):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._members = _unpack(path)
        self._roots: dict[str, Element] = {}
        self._paragraphs: list[tuple[Paragraph, range]] = []
        parts: dict[str, list[Element]] = {}
        for entry in self._load("[Content_Types].xml"):
            name = entry.get("PartName", "").lstrip("/")
            if (kind := _PART_TYPE.search(entry.get("ContentType", ""))) and name in self._members:
                parts.setdefault(kind[1], []).append(self._load(name))
        if "main" not in parts:
            raise PatentmtError("holds no Word document. Save it from Word as .docx.", path)
        self._namespace = parts["main"][0].tag.removesuffix("document")
        self._numbering = Numbering(parts.get("numbering", []), parts.get("styles", []))

        paragraphs = [p for kind in _TEXT_PARTS for root in parts.get(kind, []) for p in root.iter(self._tag("p"))]
        # Text boxes, headers and notes come last, where they cannot part the lines of a sentence.
        in_body = [self._is_in_body(paragraph) for paragraph in paragraphs]
        groups: dict[Element, int] = {}
        for wanted in (True, False):
            for element in (p for p, found in zip(paragraphs, in_body, strict=True) if found == wanted):
                self._read(element, groups.setdefault(element.getparent(), len(groups)))
            self.lines.append(Line("", label=NO_SECTION))
        self._note(parts)

    def _tag(self, name: str) -> str:
        return self._namespace + name

    def _load(self, name: str) -> Element:
        if name not in self._members:
            raise PatentmtError("holds no Word document. Save it from Word as .docx.", self._path)
        self._roots[name] = parse_xml(self._members[name][1], self._path / name)
        return self._roots[name]

    def _is_in_body(self, paragraph: Element) -> bool:
        return local_name(next(paragraph.iterancestors("{*}body", "{*}txbxContent"), paragraph)) == "body"

    def _read(self, element: Element, group: int) -> None:
        paragraph = Paragraph(element, self.tags)
        first = len(self.lines)
        label = self._numbering.next_label(element)
        self.lines += (Line(text, group, "" if index else label) for index, text in enumerate(paragraph.texts))
        self._paragraphs.append((paragraph, range(first, len(self.lines))))

    def _note(self, parts: Mapping[str, list[Element]]) -> None:
        main = parts["main"][0]
        if next(main.iter(self._tag("ins"), self._tag("del")), None) is not None:
            self.notes.append("Tracked changes were read as if accepted.")
        others = {
            "Equations": list(main.iter("{*}oMath")),
            "Charts and diagrams": parts.get("chart", []) + parts.get("diagramData", []),
        }
        for name, elements in others.items():
            if any(JAPANESE.search(text) for element in elements for text in element.itertext()):
                self.notes.append(f"{name} hold Japanese, which is left as it is.")
        if main.find(f".//{self._tag('altChunk')}") is not None:
            self.notes.append("An embedded file is left as it is. Save the document in Word once to merge it.")

    def rewritten(self, lines: NewLines) -> bytes:
        for paragraph, indexes in self._paragraphs:
            if any(index in lines for index in indexes):
                paragraph.rewrite([lines.get(index, self.lines[index].text) for index in indexes])
        return self._pack()

    def translated(self, lines: NewLines) -> bytes:
        self._numbering.translate()
        for root in self._roots.values():
            # Japanese layouts let a line break anywhere, which would cut English words in two.
            for setting in list(root.iter(self._tag("wordWrap"))):
                setting.getparent().remove(setting)
        return self.rewritten(lines)

    def edited(self, edits: Mapping[int, Sequence[Replacement]]) -> bytes:
        """The file with the replacements as tracked changes."""
        identifiers = (element.get(self._tag("id"), "") for root in self._roots.values() for element in root.iter("*"))
        numbers = count(max((int(text) for text in identifiers if text.isdecimal()), default=0) + 1)
        for paragraph, indexes in self._paragraphs:
            for index, atoms in zip(indexes, paragraph.atoms, strict=True):
                track_changes(atoms, edits.get(index, ()), numbers)
        return self._pack()

    def _pack(self) -> bytes:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, (info, data) in self._members.items():
                archive.writestr(copy(info), serialize(self._roots[name]) if name in self._roots else data)
        return packed.getvalue()


def _unpack(path: Path) -> dict[str, tuple[zipfile.ZipInfo, bytes]]:
    try:
        with open_archive(path, MAX_XML_BYTES) as archive:
            unpacked = {}
            for info in archive.infolist():
                with archive.open(info) as member:  # a size given to read() bounds what a false header can unpack
                    unpacked[info.filename] = info, member.read(info.file_size)
            return unpacked
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise PatentmtError(
            "not a readable .docx: it is damaged, has a password, or is an old .doc. Save it again from Word.", path
        ) from error
