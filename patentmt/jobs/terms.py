"""The `terms` stage on files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from patentmt.corpus.workers import batches
from patentmt.formats.lines import plain_suffix
from patentmt.formats.memory import iter_memory
from patentmt.formats.table import write_table
from patentmt.jobs.drafts import open_drafts
from patentmt.progress import log, progress
from patentmt.replace.locator import LocatedLine, Locator, read_source
from patentmt.replace.termlist import term_rows
from patentmt.replace.terms import Glossary
from patentmt.text.labels import split_documents
from patentmt.text.language import check_not_swapped

_LINES_AT_ONCE = 2000


def _texts(source: Path | None, target: Path) -> Iterator[list[tuple[str, str]]]:
    """The line pairs of each document, or of a part of a long one."""
    if source is None and plain_suffix(target) == ".tmx" and not target.is_dir():  # a stream, so of any size
        yield from batches(iter_memory(target), _LINES_AT_ONCE)
        return
    for draft in open_drafts(source, target):
        for message in draft.unpaired:
            log.warning("%s: %s", draft.path, message)
        check_not_swapped(draft.source, draft.target, draft.path)
        for indexes in split_documents(draft.source, draft.documents):
            yield from batches(((draft.source[index], draft.target[index]) for index in indexes), _LINES_AT_ONCE)


def _located(texts: Iterable[list[tuple[str, str]]], locator: Locator) -> Iterator[list[LocatedLine]]:
    glossary = Glossary()
    with progress("Locating terms") as advance:
        for pairs in texts:
            lines = [LocatedLine(read_source(japanese, glossary), english) for japanese, english in pairs]
            locator.fill([lines], advance=advance)
            yield lines


def write_terms(source: Path | None, target: Path, output: Path, least_count: int, *, use_encoder: bool) -> None:
    locator = Locator(use_encoder=use_encoder)
    locator.warm_up()
    write_table(output, term_rows(_located(_texts(source, target), locator), least_count))
