"""The one XML loader. It decodes by the file's own declaration, and never reads a DTD or an outside entity.

A reference to any entity but XML's own stays in the tree as it was written.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from lxml import etree

from patentmt.errors import PatentmtError
from patentmt.formats.lines import open_bytes

Element = Any  # lxml has no type annotations

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_XML_BYTES = 64 << 20  # for a file that is loaded whole
MAX_GAP_BYTES = 16 << 20  # for one that is read as a stream: from the end of one entry to the end of the next
MAX_XML_DEPTH = 256  # libxml2 enforces it

_CHUNK_BYTES = 1 << 16
_SAFE = {"resolve_entities": False, "load_dtd": False, "no_network": True, "huge_tree": False, "encoding": "utf-8"}
_DECLARED = re.compile(rb"\s*<\?xml[^>]*?encoding\s*=\s*[\"']([\w.:-]+)")
# Files that declare the first are written in the second, which adds characters such as ① and ㎡.
_SUPERSETS = {"shift_jis": "cp932", "windows-31j": "cp932", "euc_jp": "euc_jis_2004"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _encoding(head: bytes, path: Path) -> str:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if not (declared := _DECLARED.match(head)):
        return "utf-8-sig"
    name = declared[1].decode().lower()
    try:
        "".encode(name := _SUPERSETS.get(name) or codecs.lookup(name).name)
    except (LookupError, UnicodeError):
        raise PatentmtError(f"declares the unknown encoding {name}. Save it as UTF-8.", path, 1) from None
    return _SUPERSETS.get(name, name)


def _as_utf8(chunks: Iterator[bytes], path: Path) -> Iterator[bytes]:
    head = next(chunks, b"")
    decoder = codecs.getincrementaldecoder(_encoding(head, path))()
    line = 1
    for number, chunk in enumerate(chain([head], chunks, [b""])):
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise PatentmtError(
                "not in the encoding that its XML declaration names (UTF-8 if it names none). "
                "If the file was saved in another encoding, correct the declaration.",
                path,
                line,
            ) from error
        line += text.count("\n")
        yield (text if number else text.lstrip()).encode()


@contextmanager
def _syntax_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            raise PatentmtError(f"nested deeper than the limit of {MAX_XML_DEPTH}.", path, error.lineno) from error
        fault = re.sub(r",? line \d+, column \d+$", "", error.msg).strip()
        raise PatentmtError(f"not well-formed XML: {fault}.", path, error.lineno or 1) from error


def parse_xml(data: bytes, path: Path) -> Element:
    """The root element of an XML text. `path` is for messages."""
    if len(data) > MAX_XML_BYTES:
        raise PatentmtError(f"larger than the limit of {MAX_XML_BYTES >> 20} MB for XML. Split it.", path)
    with _syntax_errors(path):
        return etree.fromstring(b"".join(_as_utf8(iter([data]), path)), etree.XMLParser(**_SAFE))


def load_xml(path: Path) -> Element:
    """The root element of an XML file."""
    with open_bytes(path) as file:
        return parse_xml(file.read(MAX_XML_BYTES + 1), path)


def iter_elements(path: Path, *names: str) -> Iterator[Element]:
    """Each element with one of these names, in any namespace, from a file of any size.

    An element is emptied when the next is asked for, so the names must not nest.
    """
    parser = etree.XMLPullParser(["end"], tag=[f"{{*}}{name}" for name in names], **_SAFE)
    held = 0
    with open_bytes(path) as file, _syntax_errors(path):
        for chunk in _as_utf8(iter(partial(file.read, _CHUNK_BYTES), b""), path):
            if (held := held + len(chunk)) > MAX_GAP_BYTES:
                raise PatentmtError(f"passes the limit of {MAX_GAP_BYTES >> 20} MB without a whole <{names[0]}>.", path)
            parser.feed(chunk)
            for _, element in parser.read_events():
                held = 0
                yield element
                element.clear(keep_tail=True)
                while element.getprevious() is not None and element.getparent() is not None:
                    del element.getparent()[0]
        parser.close()


def local_name(element: Element) -> str:
    """The tag without its namespace. It is empty for a comment, an entity or a processing instruction."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def text_without(element: Element, skipped: Iterable[str]) -> str:
    """The text in an element, less that in the descendants named."""
    pieces = [element.text or ""]
    for child in element:
        if child.tag is etree.Entity:
            pieces.append(child.text)
        elif local_name(child) and local_name(child) not in skipped:
            pieces.append(text_without(child, skipped))
        pieces.append(child.tail or "")
    return "".join(pieces)


def xml_safe(text: str) -> str:
    """`text` with a space for each control character that XML cannot hold."""
    return _NOT_XML.sub(" ", text)


def serialize(root: Element) -> bytes:
    """The whole document in UTF-8, with its DOCTYPE and leading comments."""
    tree = root.getroottree()
    return etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=tree.docinfo.standalone or None)
