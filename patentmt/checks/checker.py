"""Run the checks on a translation."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from patentmt.checks import (
    antecedent,
    brackets,
    consistency,
    glossary,
    number,
    omission,
    references,
    repetition,
    sign,
    untranslated,
)
from patentmt.checks.document import Document
from patentmt.checks.finding import CHECKS, Finding
from patentmt.checks.line import Line
from patentmt.errors import PatentmtError
from patentmt.progress import progress
from patentmt.replace.locator import LocatedLine, Locator, read_source
from patentmt.replace.terms import Glossary
from patentmt.text.labels import read_label, split_documents

# Each with the kinds of finding that it makes.
_CHECKS: dict[Callable[[Document], Iterator[Finding]], set[str]] = {
    consistency.check: {"consistency"},
    glossary.check: {"glossary"},
    sign.check: {"sign"},
    number.check: {"number"},
    omission.check: {"omission"},
    references.check: {"antecedent", "number", "omission"},
    antecedent.check: {"antecedent"},
    repetition.check: {"repetition"},
    untranslated.check: {"untranslated"},
    brackets.check: {"brackets"},
}
_NEED_TERMS = {"consistency", "glossary", "sign", "omission", "antecedent"}
_LINES_AT_ONCE = 500  # so that progress shows in a translation memory, which is one long document


@dataclass(frozen=True)
class Review:
    findings: list[Finding]  # by line, errors first
    lines: list[LocatedLine]
    documents: list[list[int]]  # the indexes of each one's lines


def _documents(source: Sequence[str], target: Sequence[str], ids: Sequence[str] | None) -> list[list[int]]:
    if len(source) != len(target) or (ids is not None and len(ids) != len(source)):
        raise PatentmtError("the source, the translation and any document ids must have as many lines.")
    labelled = [japanese if read_label(japanese) else english for japanese, english in zip(source, target, strict=True)]
    return split_documents(source if any(map(read_label, source)) else labelled, ids)


class Checker:
    """Loads its models once, for any number of texts."""

    def __init__(
        self,
        glossary: Glossary | Mapping[str, str] | None = None,
        *,
        locator: Locator | None = None,
        use_encoder: bool = True,
        skip: Collection[str] = (),
    ) -> None:
        """`skip` names the checks to switch off."""
        if unknown := set(skip) - set(CHECKS):
            raise PatentmtError(f"no check is called {min(unknown)!r}. The checks are {', '.join(CHECKS)}.")
        self._wanted = {name for name in CHECKS if name not in skip}
        self._glossary = glossary if isinstance(glossary, Glossary) else Glossary(glossary)
        self._locator = locator or Locator(use_encoder=use_encoder and bool(self._wanted & _NEED_TERMS))
        self._locator.warm_up()

    def locate(
        self,
        source: Sequence[str],
        target: Sequence[str],
        documents: Sequence[str] | None = None,
        located: Iterable[LocatedLine] = (),
    ) -> list[LocatedLine]:
        """Every line with all its terms located. A line that is among `located` is taken from there."""
        earlier = {(line.source.text, line.target): line for line in located if line.terms}
        lines = {
            index: earlier[pair] for index, pair in enumerate(zip(source, target, strict=False)) if pair in earlier
        }
        with progress("Locating terms", len(source) - len(lines)) as advance:
            for indexes in _documents(source, target, documents):
                todo = [index for index in indexes if index not in lines]
                for start in range(0, len(todo), _LINES_AT_ONCE):
                    some = todo[start : start + _LINES_AT_ONCE]
                    sources = [read_source(source[index], self._glossary) for index in some]
                    lines.update(
                        zip(some, self._locator.locate(sources, [target[index] for index in some]), strict=True)
                    )
                    advance(len(some))
        return [lines[index] for index in range(len(source))]

    def check(
        self,
        source: Sequence[str],
        target: Sequence[str],
        *,
        documents: Sequence[str] | None = None,
        located: Iterable[LocatedLine] = (),
        places: Sequence[str] | None = None,
    ) -> Review:
        """`documents` has an id for each line; without it, claim and paragraph numbers tell.

        `places` has a name for each line, such as "[0012]", by which messages refer to other lines.
        """
        lines = self.locate(source, target, documents, located)
        groups = _documents(source, target, documents)
        findings: list[Finding] = []
        for indexes in groups:
            document = read_document(lines, indexes, places)
            for check, kinds in _CHECKS.items():
                if kinds & self._wanted:
                    findings += (finding for finding in check(document) if finding.check in self._wanted)
        return Review(
            sorted(dict.fromkeys(findings), key=lambda finding: (finding.line, finding.severity)), lines, groups
        )


def read_document(lines: Sequence[LocatedLine], indexes: Sequence[int], places: Sequence[str] | None) -> Document:
    return Document([Line(n + 1, places[n] if places else f"line {n + 1}", lines[n]) for n in indexes])
