"""Word links in Pharaoh format: `0-1 2-0`, the Japanese index first, both from 0."""

import re
from collections.abc import Iterable
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.formats.lines import read_lines

Link = tuple[int, int]

_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


def format_links(links: Iterable[Link]) -> str:
    return " ".join(f"{source}-{target}" for source, target in sorted(links))


def parse_links(line: str, path: Path | None = None, number: int | None = None) -> list[Link]:
    links = []
    for item in line.split():
        if not (match := _LINK.fullmatch(item)):
            raise PatentmtError(f"{item[:40]!r} is not a link. Links look like 0-1 2-0.", path, number)
        links.append((int(match[1]), int(match[2])))
    return links


def read_links(path: Path) -> list[list[Link]]:
    return [parse_links(line, path, number) for number, line in enumerate(read_lines(path), 1)]
