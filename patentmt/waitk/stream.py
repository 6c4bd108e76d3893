"""Translation of text as it arrives. Each source token costs one encoder step, and nothing written is taken back."""

import codecs
import re
from collections.abc import Iterable, Iterator

import torch

from patentmt.errors import PatentmtError
from patentmt.nmt.network import Cache, Memory
from patentmt.nmt.vocabulary import END, one_line
from patentmt.progress import log
from patentmt.text.normalize import narrow
from patentmt.text.sentences import CLOSERS, OPENERS, english_sentence_ends
from patentmt.waitk.model import WaitkModel
from patentmt.waitk.policies import Policy
from patentmt.waitk.prefixes import PrefixTokenizer
from patentmt.waitk.transcript import Transcript

_JAPANESE_STOP = re.compile(r"(?:[。｡]|[ぁ-ゖ][.!?])\Z")
_ENGLISH_CONTEXT = 24  # characters that decide whether a full stop ends a sentence


class SentenceStream:
    """One sentence. `feed` and `finish` yield the text of each target token as soon as it is chosen."""

    def __init__(self, model: WaitkModel, policy: Policy) -> None:
        if not model.settings.causal:
            raise PatentmtError(
                "this model reads whole sentences, so it cannot stream. Use `patentmt waitk train`.",
                model.stored.folder,
            )
        self.transcript = Transcript(policy)
        self._model = model
        self._tokenizer = PrefixTokenizer(model.spellings)
        self._characters = codecs.getincrementaldecoder("utf-8")("replace")  # a token may be one byte of a character
        self._has_text = False
        self._memory: Memory = []
        self._encoder_cache: Cache = {}
        self._decoder_cache: Cache = {}

    def feed(self, text: str) -> Iterator[str]:
        return self.read(self._tokenizer.feed(text))

    def finish(self) -> Iterator[str]:
        tokens = self._tokenizer.finish()
        if tokens or self.transcript.source:
            yield from self.read([*tokens, END])
        if rest := self._characters.decode(b"", final=True):
            yield rest
        if self.transcript.runaway:
            log.warning("a translation ran on without end, and was stopped.")

    def read(self, tokens: Iterable[int]) -> Iterator[str]:
        for token in tokens:
            self._encode(token)
            while self.transcript.may_write():
                if text := self._write():
                    yield text

    @torch.inference_mode()
    def _encode(self, token: int) -> None:
        network = self._model.network
        new = network.encode(torch.tensor([[token]], device=network.device), self._encoder_cache)
        self._memory = [torch.cat(parts, -2) for parts in zip(self._memory, new, strict=True)] if self._memory else new
        self.transcript.read(token)

    @torch.inference_mode()
    def _write(self) -> str:
        cache = self._decoder_cache.copy()
        (token,) = self._model.greedy.choose([self.transcript], self._memory, cache)
        if not self.transcript.write(token):
            return ""
        self._decoder_cache = cache
        text = one_line(self._characters.decode(self._model.stored.target.spellings[token]))
        text = text if self._has_text else text.lstrip()
        self._has_text = self._has_text or bool(text)
        return text


class _Line:
    """The sentences of one line, each translated afresh."""

    def __init__(self, model: WaitkModel, policy: Policy) -> None:
        self._model, self._policy = model, policy
        self._sentence = SentenceStream(model, policy)
        self._english = model.settings.source_language == "en"
        self._recent = ""
        self._open_brackets = 0
        self._gap = ""

    def feed(self, character: str) -> Iterator[str]:
        plain = narrow(character)
        self._recent = (self._recent + plain)[-_ENGLISH_CONTEXT:]
        outside = not self._open_brackets
        self._open_brackets = max(self._open_brackets + (plain in OPENERS) - (plain in CLOSERS), 0)
        # An English sentence is known to have ended only when the next one's capital comes.
        next_begins = self._english and plain.isupper() and len(self._recent) - 1 in english_sentence_ends(self._recent)
        # Speech may never end a sentence, and the model has seen none longer than this.
        overlong = len(self._sentence.transcript.source) >= self._model.settings.max_tokens
        if (next_begins and outside) or (overlong and (plain.isspace() or not plain.isascii())):
            yield from self.end_sentence()
        yield from self._spaced(self._sentence.feed(character))
        if not self._english and outside and _JAPANESE_STOP.search(self._recent):
            yield from self.end_sentence()

    def end_sentence(self) -> Iterator[str]:
        yield from self._spaced(self._sentence.finish())
        if self._sentence.transcript.written and not self._english:
            self._gap = " "
        self._sentence = SentenceStream(self._model, self._policy)

    def _spaced(self, texts: Iterable[str]) -> Iterator[str]:
        for text in texts:
            gap, self._gap = self._gap, ""
            yield gap + text


def stream(model: WaitkModel, policy: Policy, chunks: Iterable[str]) -> Iterator[str]:
    """Pieces of the translation of `chunks`, line for line. How the text is cut into chunks does not matter."""
    line = _Line(model, policy)
    unfinished = False
    for chunk in chunks:
        for character in chunk:
            unfinished = character != "\n"
            if unfinished:
                yield from line.feed(character)
            else:
                yield from line.end_sentence()
                yield "\n"
                line = _Line(model, policy)
    if unfinished:
        yield from line.end_sentence()
        yield "\n"
