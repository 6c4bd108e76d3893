"""Replace the terms of a translation: locate, choose, rewrite."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from patentmt.errors import PatentmtError
from patentmt.formats.edits import Edit, apply_edits
from patentmt.formats.links import Link
from patentmt.formats.phrases import Phrase
from patentmt.progress import progress
from patentmt.replace.choose import choose
from patentmt.replace.guard import Proposal, proposals
from patentmt.replace.locator import LEAST, SURE, LocatedLine, LocatedTerm, Locator, SourceLine, read_source
from patentmt.replace.notes import Note
from patentmt.replace.paper import overwrite
from patentmt.replace.rewrite import rewrite
from patentmt.replace.settings import Thresholds
from patentmt.replace.stakes import lines_with_names_at_stake, terms_at_stake
from patentmt.replace.terms import Glossary
from patentmt.storage.manifest import MANIFEST
from patentmt.text.english import tokenize
from patentmt.text.japanese import analyze
from patentmt.text.labels import split_documents

if TYPE_CHECKING:
    from patentmt.align.model import Aligner
    from patentmt.nmt.translator import Translator

AllLinks = Sequence[Sequence[Link]]

_BATCH_LINES = 1000


@dataclass(frozen=True)
class Result:
    lines: list[str]  # the translation, with the edits made
    edits: list[Edit]
    notes: list[Note]  # what was left alone, and why


@dataclass(frozen=True)
class Document:
    indexes: list[int]  # of its lines in the whole text
    lines: list[LocatedLine]
    proposals: list[Proposal]


class Replacer:
    """Loads its models once, for any number of texts."""

    def __init__(
        self,
        glossary: Mapping[str, str] | None = None,
        *,
        pairs: Mapping[str, str] | None = None,
        model: str | PathLike[str] | None = None,
        thresholds: Thresholds | None = None,
        use_encoder: bool = True,
        unify: bool = True,
        translator: "Translator | None" = None,
    ) -> None:
        """`pairs` are a second glossary, of lower rank. `model` is a folder that `make all` or `smt train` built.

        `unify` gives each term one wording in a document. `translator` is the model's NMT part, if already open.
        """
        self.glossary = Glossary(glossary, pairs)
        self.thresholds = thresholds or Thresholds()
        self._model = None if model is None else Path(model)
        self._aligner: Aligner | None = None
        if self._model:
            from patentmt.align import model as alignment

            self._aligner = alignment.Aligner.load(self._model)
        self.locator = Locator(use_encoder=use_encoder, aligner=self._aligner)
        if self.glossary:
            self.locator.warm_up()
        self._unify = unify
        self._open_translator = translator

    def replace(
        self,
        source: Sequence[str],
        target: Sequence[str],
        *,
        documents: Sequence[str] | None = None,
        phrases: Iterable[Phrase] = (),
        links: AllLinks | None = None,
    ) -> Result:
        """The guarded policy. `documents` has an id for each line; without it, claim and paragraph numbers tell."""
        found: list[Edit | Note] = []
        for document in self.survey(source, target, documents, phrases, links, self.thresholds):
            found += self.decide(document, self.thresholds)
        return _result(target, found)

    def replace_as_paper(
        self,
        source: Sequence[str],
        target: Sequence[str],
        *,
        phrases: Iterable[Phrase] = (),
        links: AllLinks | None = None,
    ) -> Result:
        """The paper's policy. With neither links nor a model, an aligner is trained on the text and phrases given."""
        _check_lengths(source, target, links)
        rows = _by_line(phrases)
        lines = [read_source(line, self.glossary, rows[number]) for number, line in enumerate(source, 1)]
        if links is None:
            links = self._align(lines, target)
        found = map(overwrite, lines, target, links, range(1, len(lines) + 1))
        return _result(target, [item for items in found for item in items])

    def survey(
        self,
        source: Sequence[str],
        target: Sequence[str],
        documents: Sequence[str] | None,
        phrases: Iterable[Phrase],
        links: AllLinks | None,
        loosest: Thresholds,
    ) -> Iterator[Document]:
        """Each document, with all located that could lead to an edit under the `loosest` thresholds."""
        _check_lengths(source, target, documents, links)
        rows = _by_line(phrases)
        # phrases.tsv has no sentence for a line without a phrase, but its translation has the same label.
        labelled = [ja or en for ja, en in zip(source, target, strict=True)]

        def read(index: int) -> LocatedLine:
            line = read_source(source[index], self.glossary, rows[index + 1])
            return LocatedLine(line, target[index], links[index] if links else None)

        with progress("Locating terms", len(source)) as advance:
            for batch in _batches(split_documents(labelled, documents)):
                texts = [[read(index) for index in indexes] for indexes in batch]
                self._locate(texts, loosest, advance)
                for indexes, lines in zip(batch, texts, strict=True):
                    offered = list(proposals(lines, guess=loosest.confidence < LEAST))
                    if loosest.nmt_loss < math.inf:
                        self.add_nmt_losses(lines, [p for p in offered if not p.objection(loosest)])
                    yield Document(indexes, lines, offered)

    def decide(self, document: Document, thresholds: Thresholds) -> Iterator[Edit | Note]:
        choices = choose(document.lines, document.proposals, thresholds, unify=self._unify)
        for change in choices.changes:
            yield from rewrite(change, document.lines[change.line].target, document.indexes[change.line] + 1)
        for note in choices.notes:
            yield replace(note, line=document.indexes[note.line] + 1)

    def add_nmt_losses(self, lines: Sequence[LocatedLine], offered: Sequence[Proposal]) -> None:
        if not offered or self._translator is None:
            return
        # The model has no opinion worth having on a line longer than any that it learned from.
        if not (offered := [p for p in offered if self._translator.fits(lines[p.change.line].source.text)]):
            return
        pairs = []
        for proposal in offered:
            line = lines[proposal.change.line]
            (edited,) = apply_edits([line.target], rewrite(proposal.change, line.target, 1))
            pairs += [(line.source.text, line.target), (line.source.text, edited)]
        distinct = list(dict.fromkeys(pairs))
        scores = dict(zip(distinct, self._translator.score(*map(list, zip(*distinct, strict=True))), strict=True))
        for proposal, before, after in zip(offered, pairs[::2], pairs[1::2], strict=True):
            proposal.nmt_loss = scores[before] - scores[after]

    @cached_property
    def _translator(self) -> "Translator | None":
        if self._model is None or not (self._model / "nmt" / MANIFEST).exists():
            return None
        from patentmt.nmt.settings import SearchSettings
        from patentmt.nmt.translator import open_translator

        return self._open_translator or open_translator(self._model, SearchSettings())

    def _locate(
        self, documents: Sequence[Sequence[LocatedLine]], loosest: Thresholds, advance: Callable[[int], None]
    ) -> None:
        """Locating is the dear part, so it is done only for lines that could bear on an edit."""
        wanted = {id(term) for lines in documents for term in terms_at_stake(lines, loosest, unify=self._unify)}

        def worth_encoding(located: LocatedTerm, is_known: bool) -> bool:
            term = located.term
            if term.required:
                return True
            # A trained model's evidence is enough for the terms that its corpus has.
            if id(term) not in wanted or self._aligner or term.phrase:
                return False
            is_settled = sum(span.confidence >= SURE for span in located.candidates) >= len(term.mentions)
            return not is_settled and (is_known or bool(located.candidates))

        first = [[line for line in lines if any(id(t) in wanted for t in line.source.terms)] for lines in documents]
        advance(sum(map(len, documents)) - sum(map(len, first)))
        self.locator.fill(first, worth_encoding, advance)
        self.locator.fill([lines_with_names_at_stake(lines) for lines in documents], lambda term, is_known: False)

    def _align(self, lines: Sequence[SourceLine], target: Sequence[str]) -> AllLinks:
        from patentmt.align.model import Aligner
        from patentmt.align.settings import AlignSettings

        pairs = [(line.morphemes, tokenize(english)) for line, english in zip(lines, target, strict=True)]
        aligner = self._aligner
        if aligner is None:
            known = {(t.text, t.required or (t.phrase.en if t.phrase else "")) for line in lines for t in line.terms}
            corpus = [*pairs, *((analyze(ja), tokenize(en)) for ja, en in sorted(known))]
            if not (corpus := [pair for pair in corpus if all(pair)]):
                return [[] for _ in pairs]
            aligner = Aligner.train(corpus, AlignSettings())
        return aligner.links(pairs)


def _batches(documents: Iterable[list[int]]) -> Iterator[list[list[int]]]:
    """Short documents go to the aligner together."""
    batch: list[list[int]] = []
    size = 0
    for indexes in documents:
        batch.append(indexes)
        size += len(indexes)
        if size >= _BATCH_LINES:
            yield batch
            batch, size = [], 0
    yield batch


def _by_line(phrases: Iterable[Phrase]) -> defaultdict[int, list[Phrase]]:
    rows = defaultdict(list)
    for phrase in phrases:
        rows[phrase.line].append(phrase)
    return rows


def _check_lengths(source: Sequence[str], *others: Sequence[object] | None) -> None:
    if isinstance(source, str):
        raise TypeError("give a list of lines, not one string")
    for other in others:
        if other is not None and len(other) != len(source):
            raise PatentmtError(f"the source has {len(source)} lines, but {len(other)} were given to go with them.")


def _result(target: Sequence[str], found: Sequence[Edit | Note]) -> Result:
    edits = sorted(item for item in found if isinstance(item, Edit))
    return Result(apply_edits(target, edits), edits, sorted({item for item in found if isinstance(item, Note)}))
