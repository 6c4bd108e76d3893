"""The sentence pairs of a user's corpus: two line files, or one translation memory."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.formats.lines import iter_parallel, plain_suffix
from patentmt.text.language import check_not_swapped

_PAIRS_TO_JUDGE = 2000


def describe_dropped(dropped: Counter[str]) -> str:
    return ", ".join(f"{reason}: {count:,}" for reason, count in dropped.most_common())


def iter_pairs(source: Path, target: Path | None) -> Iterator[Sequence[str]]:
    """(Japanese, English) lines. An empty corpus or swapped languages are refused before the first."""
    rows: Iterator[Sequence[str]]
    if plain_suffix(source) == ".tmx":
        from patentmt.formats.memory import iter_memory

        if target not in (None, source):
            raise PatentmtError("a TMX file holds both languages. Give no target file with it.", source)
        rows = ([" ".join(text.splitlines()) for text in unit] for unit in iter_memory(source))
    elif target is None:
        raise PatentmtError("the English side is missing. Give a target file too, or a TMX file.", source)
    else:
        rows = iter_parallel(source, target)
    head = list(islice(rows, _PAIRS_TO_JUDGE))
    if len(head) < _PAIRS_TO_JUDGE and not any(ja.strip() or en.strip() for ja, en in head):
        raise PatentmtError("the corpus is empty.", source)
    check_not_swapped([ja for ja, _ in head], [en for _, en in head], target or source)
    return chain(head, rows)
