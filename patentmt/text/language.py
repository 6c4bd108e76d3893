"""Which of the two languages a text is in."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.text.normalize import JAPANESE

_LINES_TO_JUDGE = 1000


def first_lines(lines: Iterable[str]) -> list[str]:
    """Enough to judge the language by."""
    return list(islice(filter(str.strip, lines), _LINES_TO_JUDGE))


def is_japanese(lines: Iterable[str]) -> bool:
    """English may quote a Japanese word or two."""
    text = "".join(first_lines(lines))
    return not text.isascii() and 3 * len(JAPANESE.findall(text)) > len(text)


def check_not_swapped(japanese: Sequence[str], english: Sequence[str], english_file: Path | None) -> None:
    is_only_there = not any(map(JAPANESE.search, japanese)) and any(map(JAPANESE.search, english))
    if is_only_there or (is_japanese(english) and not is_japanese(japanese)):
        raise PatentmtError("holds Japanese where English should be. Are the two languages swapped?", english_file)
