"""The user's corpus as the trainer takes it."""

import hashlib
from array import array
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from patentmt.corpus.pairs import describe_dropped, iter_pairs
from patentmt.errors import PatentmtError
from patentmt.nmt.batches import Pairs, Sentences
from patentmt.nmt.settings import NmtSettings
from patentmt.nmt.stored import source_text

_HELD_OUT_PAIRS = 500
_HELD_OUT_SHARE = 0.02


class Encoder(Protocol):
    def encode(self, line: str) -> list[int]: ...


@dataclass(frozen=True)
class Corpus:
    sources: list[str]
    targets: list[str]
    path: Path

    @classmethod
    def read(cls, source: Path, target: Path | None, settings: NmtSettings) -> "Corpus":
        """Two line files, or a TMX file as `source`."""
        if settings.source_language == "ja":
            pairs = [(ja, en) for ja, en in iter_pairs(source, target)]
        else:
            pairs = [(en, ja) for ja, en in (iter_pairs(target, source) if target else iter_pairs(source, None))]
        if not any(line.strip() and translation.strip() for line, translation in pairs):
            raise PatentmtError("no line has text on both sides.", source)
        return cls([source_text(line) for line, _ in pairs], [line.strip() for _, line in pairs], source)

    def digest(self) -> str:
        digest = hashlib.sha256()
        for line in (*self.sources, *self.targets):
            digest.update(f"{line}\n".encode())
        return digest.hexdigest()

    def hold_out(self) -> tuple["Corpus", "Corpus"]:
        """The pairs to train on, and an even sample of the corpus to validate on."""
        size = len(self.sources)
        if size < 2:
            raise PatentmtError("one sentence pair is too few to train on.", self.path)
        stride = max(size // _HELD_OUT_PAIRS, min(round(1 / _HELD_OUT_SHARE), size))
        sources, targets = self.sources.copy(), self.targets.copy()
        del sources[::stride], targets[::stride]
        return Corpus(sources, targets, self.path), Corpus(self.sources[::stride], self.targets[::stride], self.path)

    def encode(self, source: Encoder, target: Encoder, settings: NmtSettings) -> tuple[Pairs, Counter[str]]:
        """The usable pairs, and how many were dropped for each reason."""
        sources, targets = [], []
        dropped: Counter[str] = Counter()
        for pair in zip(map(source.encode, self.sources), map(target.encode, self.targets), strict=True):
            shorter, longer = sorted(map(len, pair))
            if not shorter:
                dropped["an empty side"] += 1
            elif longer > settings.max_tokens:
                dropped["longer than nmt.max_tokens"] += 1
            elif longer >= settings.max_ratio * shorter:
                dropped["lengths too unlike"] += 1
            else:
                sources.append(array("i", pair[0]))  # a tenth of the memory of a list
                targets.append(array("i", pair[1]))
        if not sources:
            raise PatentmtError(f"no usable pair ({describe_dropped(dropped)}).", self.path)
        return Pairs(Sentences(sources), Sentences(targets)), dropped
