"""Which of the two languages a text is in."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.text.normalize import JAPANESE

_LINES_TO_JUDGE = 1000


def is_japanese(lines: Iterable[str]) -> bool:
    """English may quote a Japanese word or two."""
    text = "".join(islice(filter(str.strip, lines), _LINES_TO_JUDGE))
    return not text.isascii() and 3 * len(JAPANESE.findall(text)) > len(text)


def check_not_swapped(japanese: Iterable[str], english: Iterable[str], english_file: Path | None) -> None:
    if is_japanese(english) and not is_japanese(japanese):
        raise PatentmtError("holds Japanese where English should be. Are the two languages swapped?", english_file)
