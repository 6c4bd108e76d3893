"""The `replace` stage on files: open the drafts, edit them, and write the edits, the report and the text."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from patentmt.corpus.settings import MAX_TOKENS
from patentmt.errors import PatentmtError
from patentmt.formats.documents import BILINGUAL_SUFFIXES, STRUCTURED_SUFFIXES
from patentmt.formats.edits import Edit, apply_edits, format_edit, read_edits
from patentmt.formats.glossary import read_glossary
from patentmt.formats.lines import STANDARD_STREAM, plain_suffix, read_parallel, write_lines
from patentmt.formats.phrases import PhraseFile, read_phrases
from patentmt.formats.table import write_table
from patentmt.jobs.drafts import Draft, line_draft, open_drafts
from patentmt.progress import log
from patentmt.replace.belonging import source_of
from patentmt.replace.notes import Note, Reason
from patentmt.replace.outside_links import read_outside_links
from patentmt.replace.replacer import Replacer, Result
from patentmt.replace.settings import Thresholds
from patentmt.reports.diff import print_diff
from patentmt.text.language import check_not_swapped

_NOTES_SHOWN = 10


@dataclass(frozen=True)
class Inputs:
    nmt: Path
    source: Path | None = None
    smt: Path | None = None
    glossary: Path | None = None
    docs: Path | None = None
    model: Path | None = None
    links: Path | None = None
    source_tokens: Path | None = None
    nmt_tokens: Path | None = None
    apply: Path | None = None


@dataclass(frozen=True)
class Outputs:
    text: Path = STANDARD_STREAM
    edits: Path | None = None
    report: Path | None = None
    diff: bool = False


class Replacement:
    def __init__(
        self,
        inputs: Inputs,
        thresholds: Thresholds,
        *,
        policy: str = "guarded",
        use_encoder: bool = True,
        unify: bool = True,
    ) -> None:
        self._inputs, self._thresholds, self._policy = inputs, thresholds, policy
        self._use_encoder, self._unify = use_encoder, unify
        self.phrases = read_phrases(inputs.smt) if inputs.smt else PhraseFile(Path())
        self._glossary = read_glossary(inputs.glossary) if inputs.glossary else {}

    @cached_property
    def replacer(self) -> Replacer:
        return Replacer(
            self._glossary,
            pairs=self.phrases.pairs,
            model=self._inputs.model,
            thresholds=self._thresholds,
            use_encoder=self._use_encoder,
            unify=self._unify,
        )

    def drafts(self) -> Iterator[Draft]:
        given = self._inputs
        has_lines = not given.nmt.is_dir() and plain_suffix(given.nmt) not in (
            *BILINGUAL_SUFFIXES,
            *STRUCTURED_SUFFIXES,
        )
        if has_lines and given.source is None and (given.smt or given.apply):
            yield self._draft_without_source()
            return
        for draft in open_drafts(given.source, given.nmt, given.docs):
            if not draft.plain and (self.phrases.rows or given.links):
                raise PatentmtError("goes by line numbers, so --nmt must be a file of lines.", given.links or given.smt)
            if draft.plain:
                check_not_swapped(draft.source, draft.target, draft.path)
                source_of(self.phrases, draft.target, draft.source)
            yield draft

    def _draft_without_source(self) -> Draft:
        given = self._inputs
        if self.phrases.pairs:
            raise PatentmtError("has only two columns, so it needs the Japanese text: add --source.", given.smt)
        target, *ids = read_parallel(given.nmt, *filter(None, [given.docs]))
        source = source_of(self.phrases, target)
        return line_draft(given.nmt, Path(given.nmt.name), source, target, ids[0] if ids else None)

    def edit(self, draft: Draft, name: str | None) -> Result:
        given, rows = self._inputs, self.phrases.rows
        if given.apply:
            edits = read_edits(given.apply, name)
            return Result(apply_edits(draft.target, edits, given.apply), edits, [])
        links = None
        if given.links:
            links = read_outside_links(given.links, draft.source, draft.target, given.source_tokens, given.nmt_tokens)
        if self._policy == "paper":
            return self.replacer.replace_as_paper(draft.source, draft.target, phrases=rows, links=links)
        return self.replacer.replace(draft.source, draft.target, documents=draft.documents, phrases=rows, links=links)

    def run(self, outputs: Outputs) -> None:
        """A file that fails stops no other in its folder, but the run then ends with an error."""
        in_folder = self._inputs.nmt.is_dir()
        _check_outputs(self._inputs, outputs)
        record = _Record(outputs)
        for draft in self.drafts():
            name = draft.name.as_posix() if in_folder else None
            edits = record.add(draft, self.edit(draft, name), name)
            if not in_folder:  # the text comes last, so that Make never finds it without its edits
                record.write()
            draft.write(edits, outputs.text / draft.name if in_folder else outputs.text)
        if in_folder:
            record.write()
        record.summarize(self._glossary)
        if record.failures:
            raise PatentmtError(f"{record.failures} of the files could not be read. The others were written.")


class _Record:
    """The edits and notes of a run."""

    def __init__(self, outputs: Outputs) -> None:
        self.failures = 0
        self._outputs = outputs
        self._edits: list[str] = []
        self._kinds: Counter[str] = Counter()
        self._notes: list[Note] = []
        self._report: list[list[str | int]] = [["file", "place", "line", "ja", "found", "proposed", "reason"]]

    def add(self, draft: Draft, result: Result, name: str | None) -> list[Edit]:
        """Returns the edits that may be made. `name` tells the files of a folder apart."""
        self.failures += draft.failed
        for message in draft.unpaired:
            log.warning("%s: %s", draft.path, message)
            self._report.append([str(draft.name), "", "", "", "", "", message])
        edits = [edit for edit in result.edits if edit.line not in draft.locked]
        locked = [Note(e.line, e.ja, Reason.LOCKED, e.old, e.new) for e in result.edits if e.line in draft.locked]
        for note in sorted(locked + result.notes):
            place = [str(draft.name), draft.places[note.line - 1]]
            self._report.append([*place, note.line, note.ja, note.found, note.proposed, note.reason.value])
            self._notes.append(note)
            if note.reason == Reason.TOO_LONG:
                log.warning("%s, %s: left as it is, since it has over %d tokens.", draft.path, place[1], MAX_TOKENS)
        self._edits += [format_edit(edit, **({"file": name} if name else {})) for edit in edits]
        self._kinds.update(edit.kind for edit in edits)
        if self._outputs.diff:
            print_diff(draft.target, [f"{name}, {place}" if name else place for place in draft.places], edits)
        return edits

    def write(self) -> None:
        if self._outputs.edits:
            write_lines(self._outputs.edits, self._edits)
        if self._outputs.report:
            write_table(self._outputs.report, self._report)

    def summarize(self, glossary: Container[str]) -> None:
        made = ", ".join(f"{count:,} {kind}" for kind, count in self._kinds.most_common()) or "none"
        is_unlisted = bool(self._notes) and not self._outputs.report
        hint = " (--report FILE lists them)" if is_unlisted else ""
        log.info("Edits: %s. Left alone or worth a look: %s%s.", made, f"{len(self._notes):,}", hint)
        on_glossary = [note for note in self._notes if note.ja in glossary or note.reason == Reason.OLD_COMPOUND]
        for note in on_glossary[:_NOTES_SHOWN] if is_unlisted else ():
            found = f" ({note.found})" if note.found else ""
            log.info("  line %d, %s: %s%s", note.line, note.ja, note.reason.value, found)


def _check_outputs(inputs: Inputs, outputs: Outputs) -> None:
    if inputs.nmt.is_dir() and (outputs.text == STANDARD_STREAM or outputs.text.resolve() == inputs.nmt.resolve()):
        raise PatentmtError("a folder of drafts needs another folder to write to: add -o DIR.", inputs.nmt)
    read = {path.resolve() for path in vars(inputs).values() if path and path != STANDARD_STREAM}
    written: set[Path] = set()
    for path in filter(None, (outputs.text, outputs.edits, outputs.report)):
        is_in_place = path is outputs.text and path.resolve() == inputs.nmt.resolve()
        if (path.resolve() in read and not is_in_place) or (path.resolve() in written and not path.is_char_device()):
            raise PatentmtError("is named twice, and one would overwrite the other. Choose another name.", path)
        written.add(path.resolve())
