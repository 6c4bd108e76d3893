"""Between the mixed content of an XML element and tagged text."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass

from lxml import etree

from patentmt.formats.xml import Element, local_name, xml_safe
from patentmt.text.markup import Kind, Tags, kind_of, split_tags, untagged


@dataclass(frozen=True)
class Markup:
    element: Element | None  # None ends the element that was opened last
    wraps: bool = False  # whether the text that follows goes inside the element


def read_inline(element: Element, tags: Tags[Markup], whole: Mapping[str, Kind]) -> str:
    """An inline element as tagged text. `whole` names the elements whose content is not text, and their kinds."""
    name = local_name(element).lower()
    if not name or name in whole or not (element.text or len(element)):
        kind = whole.get(name, "anchor" if element.tag is not etree.Entity else "object")
        return tags.add(kind, Markup(element), etree.tostring(element, with_tail=False))
    opening = tags.add("open", Markup(element, wraps=True), (element.tag, *element.items()), script=name)
    return opening + read_content(element, tags, whole) + tags.add("close", Markup(None), "end")


def read_content(element: Element, tags: Tags[Markup], whole: Mapping[str, Kind]) -> str:
    pieces = [untagged(element.text)]
    for child in element:  # a generator's frames would pass Python's limit at the depth that XML may have
        pieces += read_inline(child, tags, whole), untagged(child.tail)
    return "".join(pieces)


def _append_text(parent: Element, text: str) -> None:
    if (last := next(parent.iterchildren(reversed=True), None)) is None:
        parent.text = (parent.text or "") + text
    else:
        last.tail = (last.tail or "") + text


def append_inline(parent: Element, text: str, tags: Tags[Markup]) -> None:
    """Add tagged text to the end of an element."""
    parents = [parent]
    for piece in split_tags(text):
        if kind_of(piece[0]) is None:
            _append_text(parents[-1], xml_safe(piece))
        elif (original := tags[piece].element) is None:
            parents = parents[:-1] or parents
        elif tags[piece].wraps:
            parents.append(etree.SubElement(parents[-1], original.tag, original.attrib))
        else:
            parents[-1].append(copy := deepcopy(original))
            copy.tail = None


def empty(element: Element) -> None:
    """Remove an element's content, and keep its attributes and what follows it."""
    element.text = None
    del element[:]
