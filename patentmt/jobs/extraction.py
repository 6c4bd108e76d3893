"""The `extract` stage on files."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from patentmt.corpus.workers import batches, map_processes
from patentmt.formats.lines import iter_lines
from patentmt.formats.table import write_table
from patentmt.phrases.extract import extract_phrases

_BATCH_LINES = 2000

_Found = list[tuple[str, int, int]]


def _extract(pattern: str, lines: Iterable[str], corpus: Iterable[str] = ()) -> list[_Found]:
    return [[(p.text, p.start, p.end) for p in phrases] for phrases in extract_phrases(lines, pattern, corpus)]


def _by_line(source: Path, pattern: str, corpus: Path | None) -> Iterator[_Found]:
    if pattern == "entropy":  # it counts in the whole text first
        return iter(_extract(pattern, iter_lines(source), iter_lines(corpus) if corpus else ()))
    return chain.from_iterable(map_processes(partial(_extract, pattern), batches(iter_lines(source), _BATCH_LINES)))


def write_noun_phrases(source: Path, pattern: str, corpus: Path | None, output: Path) -> None:
    rows = ((line, *phrase) for line, found in enumerate(_by_line(source, pattern, corpus), 1) for phrase in found)
    write_table(output, chain([("line", "ja", "start", "end")], rows))
