"""Lines in, translations out, with a model of ours or a pretrained one, on whichever engine suits it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from patentmt.errors import PatentmtError
from patentmt.nmt.batches import cut_batches
from patentmt.nmt.engine import FIRST_TRY, SECOND_TRY, Codec, Engine, Found, Limits
from patentmt.nmt.marian import MarianVocabulary, fetch_model
from patentmt.nmt.settings import SearchSettings
from patentmt.nmt.splitting import has_loop, join_parts, split_sentences, split_to_fit
from patentmt.nmt.stored import PART, StoredModel, source_text
from patentmt.nmt.vocabulary import one_line
from patentmt.progress import log, progress
from patentmt.storage.manifest import MANIFEST
from patentmt.text.formulas import literal
from patentmt.text.normalize import JAPANESE

_LEAST_SOURCE_TOKENS = 32


@dataclass(frozen=True)
class Hypothesis:
    text: str
    score: float = 0.0  # log-probability
    repetition: bool = False  # the model ran in a loop, and the line was translated again without repeats
    split: bool = False  # a sentence was longer than `max_source_tokens`, and was translated in parts
    unfinished: bool = False  # even the second try did not end by itself
    unknown: str = ""  # source characters that a pretrained model's vocabulary lacks


class Translator:
    def __init__(self, model: StoredModel, settings: SearchSettings) -> None:
        self.model, self.settings = model, settings
        self.source: Codec = MarianVocabulary(model, "source") if model.settings.pretrained else model.source
        self.target: Codec = MarianVocabulary(model, "target") if model.settings.pretrained else model.target
        self.max_source_tokens: int = max(model.manifest.counts["longest_source"], _LEAST_SOURCE_TOKENS)
        self.engine = _open_engine(model, self.source, self.target, settings)

    @property
    def fingerprint(self) -> str:
        """Changes with the weights and with the search settings."""
        return hashlib.sha256(f"{self.model.fingerprint} {self.settings}".encode()).hexdigest()

    def count_tokens(self, line: str) -> int:
        return len(self.source.encode(source_text(line)))

    def fits(self, line: str) -> bool:
        return self.count_tokens(line) <= self.max_source_tokens

    def translate(self, lines: Sequence[str]) -> list[Hypothesis]:
        """One result for each line. It depends on which lines are given, but not on their order or the threads."""
        plans = {line: self._cut(line) for line in set(lines)}
        parts = self._translate_parts({part for plan in plans.values() for sentence in plan for part in sentence})
        results = {
            line: self._join([[parts[part] for part in sentence] for sentence in plan]) for line, plan in plans.items()
        }
        return [results[line] for line in lines]

    def _is_copied(self, text: str) -> bool:
        """A number, a formula or English on its own, which a model could only damage."""
        return not (JAPANESE.search(text) if self.model.settings.source_language == "ja" else text.strip())

    def _cut(self, line: str) -> list[list[str]]:
        """The parts of each sentence."""
        sentences = split_sentences(source_text(line), self.model.settings.source_language)
        return [split_to_fit(sentence, lambda part: self._is_copied(part) or self.fits(part)) for sentence in sentences]

    def _translate_parts(self, texts: set[str]) -> dict[str, Hypothesis]:
        copied = set(filter(self._is_copied, texts))
        sources = {text: self.source.encode(text.strip()) for text in texts - copied}
        found = self._search(sources, FIRST_TRY, "Translating")
        runaway = {
            text: sources[text]
            for text, result in found.items()
            if not result.finished or (has_loop(result.ids) and not has_loop(sources[text]))
        }
        found |= self._search(runaway, SECOND_TRY, "Translating again without repeats")
        return {text: Hypothesis(one_line(literal(text)).strip()) for text in copied} | {
            text: Hypothesis(
                one_line(self.target.decode(result.ids)).strip(),
                result.score,
                repetition=text in runaway,
                unfinished=not result.finished,
                unknown=self.source.unknown(text) if isinstance(self.source, MarianVocabulary) else "",
            )
            for text, result in found.items()
        }

    def _search(self, sources: dict[str, list[int]], limits: Limits, label: str) -> dict[str, Found]:
        texts = sorted(sources, key=lambda text: (-len(sources[text]), text))
        batches = self._batches([len(sources[text]) for text in texts])
        found: list[Found] = []
        with progress(label, len(texts)) as advance:
            for results in self.engine.search([[sources[texts[row]] for row in rows] for rows in batches], limits):
                found += results
                advance(len(results))
        return dict(zip(texts, found, strict=True))

    def _batches(self, lengths: list[int]) -> list[list[int]]:
        batches = cut_batches(np.arange(len(lengths)), np.array(lengths, np.int64) + 1, self.settings.batch_tokens)
        return [rows.tolist() for rows in batches]

    def _join(self, sentences: list[list[Hypothesis]]) -> Hypothesis:
        language = self.model.settings.target_language
        texts = [join_parts([part.text for part in sentence], language) for sentence in sentences]
        parts = [part for sentence in sentences for part in sentence]
        return Hypothesis(
            (" " if language == "en" else "").join(filter(None, texts)),
            sum(part.score for part in parts),
            any(part.repetition for part in parts),
            len(parts) > len(sentences),
            any(part.unfinished for part in parts),
            "".join(part.unknown for part in parts),
        )

    def score(self, sources: Sequence[str], targets: Sequence[str]) -> list[float]:
        """The log-probability of each target, given its source whole."""
        pairs = [
            (self.source.encode(source_text(source)), self.target.encode(target.strip()))
            for source, target in zip(sources, targets, strict=True)
        ]
        order = sorted(range(len(pairs)), key=lambda row: (len(pairs[row][1]), pairs[row]))
        scores = [0.0] * len(pairs)
        for places in self._batches([max(map(len, pairs[row])) for row in order]):
            rows = [order[place] for place in places]
            batch = self.engine.score([pairs[row][0] for row in rows], [pairs[row][1] for row in rows])
            for row, score in zip(rows, batch, strict=True):
                scores[row] = score
        return scores


def find_model(model: str | Path | None) -> StoredModel:
    """A model folder, its nmt/ part, a Marian folder or a hub name. None is the default pretrained model."""
    if model is not None:
        for folder in Path(model, PART), Path(model):
            if (folder / MANIFEST).is_file():
                return StoredModel.open(folder)
    return fetch_model(model)


def open_translator(model: str | Path | None, settings: SearchSettings | None = None) -> Translator:
    return Translator(find_model(model), settings or SearchSettings())


def _open_engine(model: StoredModel, source: Codec, target: Codec, settings: SearchSettings) -> Engine:
    """CTranslate2 for pretrained models, and on the CPU for those of ours that it can run; else PyTorch."""
    trained = model.settings
    convertible = trained.architecture == "transformer" and not trained.causal
    if trained.pretrained and settings.engine == "torch":
        raise PatentmtError('a pretrained model runs only in CTranslate2. Leave search.engine at "auto".')
    if settings.engine == "ctranslate2" and not convertible:
        raise PatentmtError('CTranslate2 cannot run an LSTM or a wait-k model. Leave search.engine at "auto".')
    needed = bool(trained.pretrained) or settings.engine == "ctranslate2"
    if needed or (settings.engine == "auto" and convertible and find_spec("ctranslate2")):
        from patentmt.nmt import ct2

        # A driver alone does not give CTranslate2 the CUDA libraries, so it takes the GPU only when told to.
        torch_has_gpu = settings.device == "auto" and find_spec("torch") and ct2.gpu_present()
        if needed or not (settings.device == "cuda" or torch_has_gpu):
            folder, positions = ct2.converted_folder(model), model.manifest.counts.get("positions")
            return ct2.Ct2Engine(folder, source, target, settings, settings.device == "cuda", positions)
    from patentmt.nmt.build import load_network
    from patentmt.nmt.devices import choose_device
    from patentmt.nmt.search import TorchEngine

    return TorchEngine(load_network(model, choose_device(settings.device)), settings)


def report_flags(results: Sequence[Hypothesis]) -> None:
    """Warn of the lines that need a second look."""
    for flag, what in (
        ("split", "too long for the model, and translated in parts"),
        ("repetition", "translated again, because the model repeated itself"),
        ("unfinished", "stopped at the length limit, because the model did not end them"),
        ("unknown", "with characters that the model's vocabulary lacks"),
    ):
        if numbers := [str(number) for number, result in enumerate(results, 1) if getattr(result, flag)]:
            more = f" and {len(numbers) - 10:,} more" if len(numbers) > 10 else ""
            log.warning("lines %s: %s%s.", what, ", ".join(numbers[:10]), more)
