"""The `check` stage on files: open the drafts, check them, and write the findings."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from patentmt.checks.checker import Checker
from patentmt.checks.finding import Finding
from patentmt.errors import PatentmtError
from patentmt.formats.edits import Edit, apply_edits, read_edits
from patentmt.formats.glossary import read_glossary
from patentmt.formats.lines import STANDARD_STREAM, write_lines
from patentmt.jobs.drafts import Draft, open_drafts
from patentmt.progress import log
from patentmt.reports.findings import as_json, as_text
from patentmt.reports.marking import edit_marks
from patentmt.reports.page import Sheet, render_sheets
from patentmt.text.language import check_not_swapped


@dataclass(frozen=True)
class Inputs:
    target: Path
    source: Path | None = None
    glossary: Path | None = None
    docs: Path | None = None
    edits: Path | None = None


@dataclass
class Summary:
    findings: Counter[tuple[str, str]] = field(default_factory=Counter)  # by severity and check
    unpaired: int = 0  # passages and files that have no counterpart, and so were not checked
    failed: int = 0  # files of a folder that could not be read

    def count(self, severity: str) -> int:
        return sum(count for (own, _), count in self.findings.items() if own == severity)

    def __str__(self) -> str:
        kinds = Counter(check for _, check in self.findings.elements())
        text = f"Errors: {self.count('error'):,}. Warnings: {self.count('warning'):,}."
        if kinds:
            text += " By check: " + ", ".join(f"{check} {count:,}" for check, count in kinds.most_common()) + "."
        return text + f" Not paired, so not checked: {self.unpaired:,}." * bool(self.unpaired)


def _has_edits(lines: Sequence[str], edits: Sequence[Edit]) -> bool:
    """Whether the lines are what `replace` wrote, and not the draft that it read."""
    by_line: defaultdict[int, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_line[edit.line].append(edit)
    if not all(1 <= number <= len(lines) for number in by_line):
        return False
    # A draft starts with a shortened term's new text too.
    shortened = [edit for edit in edits if len(edit.new) < len(edit.old)]
    if shortened and all(lines[edit.line - 1].startswith(edit.old, edit.start) for edit in edits):
        return False
    try:
        for number, some in by_line.items():
            edit_marks(lines[number - 1], some)
    except PatentmtError:
        return False
    return True


class Checking:
    def __init__(self, inputs: Inputs, *, skip: Collection[str] = (), use_encoder: bool = True) -> None:
        self.summary = Summary()
        self._inputs, self._in_folder = inputs, inputs.target.is_dir()
        glossary = read_glossary(inputs.glossary) if inputs.glossary else None
        self._checker = Checker(glossary, use_encoder=use_encoder, skip=skip)

    def _sheets(self) -> Iterator[tuple[Draft, Sheet]]:
        given = self._inputs
        for draft in open_drafts(given.source, given.target, given.docs):
            for message in draft.unpaired:
                log.warning("%s: %s", draft.path, message)
            if not self._in_folder:
                check_not_swapped(draft.source, draft.target, draft.path)
            name, target, edits = draft.name.as_posix(), draft.target, []
            if given.edits:
                edits = read_edits(given.edits, name if self._in_folder else None)
                if not _has_edits(target, edits):
                    target = apply_edits(target, edits, given.edits)
                    log.info("%s does not have these edits yet. The page shows and checks it as edited.", draft.path)
            review = self._checker.check(draft.source, target, documents=draft.documents, places=draft.places)
            self.summary.findings.update((finding.severity, finding.check) for finding in review.findings)
            self.summary.unpaired += len(draft.unpaired)
            self.summary.failed += draft.failed
            yield draft, Sheet(name, review, edits, draft.places, draft.unpaired)

    def _line(self, finding: Finding, draft: Draft, form: str) -> str:
        place = None if draft.plain else draft.places[finding.line - 1]
        if form == "text":
            return as_text(finding, str(draft.path), place)
        return as_json(finding, draft.name.as_posix() if self._in_folder else None, place)

    def run(self, form: str, output: Path) -> Summary:
        """`form` is text, json or html. A bad file stops no other in its folder, but the run ends in an error."""
        read = {path.resolve() for path in vars(self._inputs).values() if path and path != STANDARD_STREAM}
        if output != STANDARD_STREAM and output.resolve() in read:
            raise PatentmtError("is an input, which the findings would overwrite. Choose another name.", output)
        if form == "html":
            title = self._inputs.target.resolve().name if self._inputs.target != STANDARD_STREAM else "Translation"
            write_lines(output, [render_sheets(title, [sheet for _, sheet in self._sheets()])])
        else:
            found = ((finding, draft) for draft, sheet in self._sheets() for finding in sheet.review.findings)
            write_lines(output, (self._line(finding, draft, form) for finding, draft in found))
        log.info("%s", self.summary)
        if self.summary.failed:
            raise PatentmtError(f"{self.summary.failed} of the files could not be read. The others were checked.")
        return self.summary
