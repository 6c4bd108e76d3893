"""Search in CTranslate2. Nothing here imports PyTorch once a model has been converted."""

from collections.abc import Iterator
from pathlib import Path

import ctranslate2

from patentmt.corpus.workers import map_threads, worker_count
from patentmt.errors import PatentmtError
from patentmt.nmt.engine import Batch, Codec, Found, Limits
from patentmt.nmt.settings import SearchSettings
from patentmt.nmt.stored import CONVERTED, PART, StoredModel
from patentmt.storage.cache import cached_folder

_END = "</s>"
_EXPORT_VERSION = 2


def gpu_present() -> bool:
    return ctranslate2.get_cuda_device_count() > 0


def converted_folder(model: StoredModel) -> Path:
    """The model in CTranslate2's format, made on first use."""
    if model.settings.pretrained:
        return model.folder / CONVERTED

    def convert(folder: Path) -> None:
        from patentmt.nmt.export import export

        export(model, folder)

    return cached_folder(f"{PART}/{model.fingerprint[:32]}-{_EXPORT_VERSION}", convert)


class Ct2Engine:
    def __init__(
        self, folder: Path, source: Codec, target: Codec, settings: SearchSettings, on_gpu: bool, positions: int | None
    ) -> None:
        """`positions` is the length of the model's position table, if it has one."""
        self._source, self._target, self._settings, self._positions = source, target, settings, positions
        self._target_ids = {token: number for number, token in enumerate(target.tokens)}
        try:
            # A thread for each batch is faster than all threads on one, and its sums do not depend on their number.
            self._model = ctranslate2.Translator(
                str(folder),
                "cuda" if on_gpu else "cpu",
                inter_threads=1 if on_gpu else worker_count(),
                intra_threads=1,
            )
        except (RuntimeError, ValueError) as error:
            raise PatentmtError(f"CTranslate2 cannot load this model: {error}.", folder) from error

    def _source_tokens(self, batch: Batch) -> list[list[str]]:
        return [[*(self._source.tokens[token] for token in ids), _END] for ids in batch]

    def search(self, batches: list[Batch], limits: Limits) -> Iterator[list[Found]]:
        return map_threads(lambda batch: self._search(batch, limits), batches)

    def _search(self, batch: Batch, limits: Limits) -> list[Found]:
        results = self._model.translate_batch(
            self._source_tokens(batch),
            beam_size=self._settings.beam,
            length_penalty=self._settings.length_penalty,
            no_repeat_ngram_size=limits.no_repeat,
            max_input_length=0,  # the default cuts at 1,024 tokens
            max_decoding_length=min(limits.length(batch), self._positions or limits.length(batch)),
            disable_unk=True,
            use_vmap=self._settings.shortlist,
            return_end_token=True,
            return_scores=True,
        )
        found = []
        for result in results:
            tokens = result.hypotheses[0]
            score = result.scores[0] * len(tokens) ** self._settings.length_penalty
            found.append(Found([self._target_ids[token] for token in tokens if token != _END], score, _END in tokens))
        return found

    def score(self, sources: Batch, targets: Batch) -> list[float]:
        if self._positions and max(map(len, sources + targets)) >= self._positions:
            raise PatentmtError(f"this model cannot score a sentence of {self._positions} tokens or more.")
        written = [[self._target.tokens[token] for token in ids] for ids in targets]
        results = self._model.score_batch(self._source_tokens(sources), written, max_input_length=0)
        return [sum(result.log_probs) for result in results]
