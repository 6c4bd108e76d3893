"""The `terms` stage on files."""

from collections.abc import Iterator
from pathlib import Path

from patentmt.formats.table import write_table
from patentmt.jobs.drafts import open_drafts
from patentmt.progress import log, progress
from patentmt.replace.locator import LocatedLine, Locator, read_source
from patentmt.replace.termlist import term_rows
from patentmt.replace.terms import Glossary
from patentmt.text.labels import split_documents
from patentmt.text.language import check_not_swapped

_LINES_AT_ONCE = 2000  # a translation memory is one long document


def _located(source: Path | None, target: Path, locator: Locator) -> Iterator[list[LocatedLine]]:
    glossary = Glossary()
    for draft in open_drafts(source, target):
        for message in draft.unpaired:
            log.warning("%s: %s", draft.path, message)
        check_not_swapped(draft.source, draft.target, draft.path)
        with progress(f"Reading {draft.name}", len(draft.source)) as advance:
            for indexes in split_documents(draft.source, draft.documents):
                for start in range(0, len(indexes), _LINES_AT_ONCE):
                    some = indexes[start : start + _LINES_AT_ONCE]
                    sources = [read_source(draft.source[index], glossary) for index in some]
                    yield locator.locate(sources, [draft.target[index] for index in some])
                    advance(len(some))


def write_terms(source: Path | None, target: Path, output: Path, least_count: int, *, use_encoder: bool) -> None:
    write_table(output, term_rows(_located(source, target, Locator(use_encoder=use_encoder)), least_count))
