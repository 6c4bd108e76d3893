"""A trained model, ready for simultaneous translation."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.nmt.build import load_network
from patentmt.nmt.devices import choose_device
from patentmt.nmt.settings import Device
from patentmt.nmt.stored import PART, StoredModel, source_text
from patentmt.nmt.vocabulary import one_line
from patentmt.progress import log
from patentmt.waitk.batch import decode
from patentmt.waitk.greedy import Greedy
from patentmt.waitk.policies import FullSentence, PhraseAware, Policy, WaitK
from patentmt.waitk.prefixes import Spellings
from patentmt.waitk.transcript import Transcript

MAX_SOURCE_TOKENS = 2000


class WaitkModel:
    def __init__(self, folder: str | Path, device: Device = "cpu") -> None:
        self.stored = StoredModel.open(Path(folder, PART))
        self.settings = self.stored.settings
        if self.settings.pretrained or self.settings.vocabulary != "pieces":
            raise PatentmtError("wait-k needs a SentencePiece model from `patentmt waitk train`.", folder)
        self.network = load_network(self.stored, choose_device(device))
        self.greedy = Greedy(self.network, self.stored.target)

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(self.stored.source)

    def policy(self, k: int | None = None, *, phrase_aware: bool = False) -> Policy:
        """With no `k`, the model's own: a full-sentence model waits for the whole sentence."""
        if self.settings.causal:
            k = k or self.settings.k
            return PhraseAware(k, self.stored.source) if phrase_aware else WaitK(k)
        if k or phrase_aware:
            raise PatentmtError(
                "this model reads whole sentences, so it cannot wait for k tokens. Use `patentmt waitk train`.",
                self.stored.folder,
            )
        return FullSentence()

    def translate(self, lines: Sequence[str], policy: Policy, file: Path | None = None) -> list[Transcript]:
        """Each line as one sentence. `file` is for messages."""
        sources = [self.stored.source.encode(source_text(line)) for line in lines]
        for number, ids in enumerate(sources, 1):
            if len(ids) > MAX_SOURCE_TOKENS:
                message = f"longer than the limit of {MAX_SOURCE_TOKENS:,} tokens. Give one sentence a line."
                raise PatentmtError(message, file or "the source", number)
        transcripts = decode(self.greedy, sources, policy)
        if stopped := sum(transcript.runaway for transcript in transcripts):
            log.warning("%d of %d translations ran on without end, and were stopped.", stopped, len(lines))
        return transcripts

    def text(self, transcript: Transcript) -> str:
        return one_line(self.stored.target.decode(transcript.written)).lstrip()
