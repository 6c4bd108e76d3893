"""A multilingual encoder, which says how alike each Japanese morpheme and English word are in their sentences."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from patentmt.corpus.workers import worker_count
from patentmt.errors import PatentmtError
from patentmt.nmt.specs import set_linear, set_norm
from patentmt.progress import log
from patentmt.storage.cache import cache_folder, cached_folder
from patentmt.storage.manifest import Manifest, read_manifest, write_manifest
from patentmt.text.english import Word
from patentmt.text.japanese import Morpheme
from patentmt.text.normalize import narrow

HUB_NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS = 6  # of 12: more layers locate no better
FORMAT_VERSION = 1

_NAME = f"encoder-minilm-{LAYERS}"
_PIECES = "sentencepiece.bpe.model"
_START, _END, _UNKNOWN = 0, 2, 3
_WINDOW = 126  # pieces: the length that the model was trained on. A longer line is read in parts.

Tokens = Sequence[Morpheme] | Sequence[Word]


def is_fetched() -> bool:
    return (cache_folder() / _NAME).exists()


def fetch_encoder() -> Path:
    """The folder of the converted encoder, which is downloaded the first time."""
    folder = cached_folder(_NAME, lambda empty: _convert(*_download(), empty))
    read_manifest(folder, "encoder", FORMAT_VERSION)
    return folder


def _download() -> tuple[Path, Path]:
    from huggingface_hub import hf_hub_download

    log.info("Fetching the encoder %s (480 MB, once). None of your text is sent.", HUB_NAME)
    try:
        weights, pieces = (Path(hf_hub_download(HUB_NAME, name)) for name in ("model.safetensors", _PIECES))
    except Exception as error:  # the hub's client raises many unrelated kinds, which differ between its versions
        raise PatentmtError(
            f"the encoder {HUB_NAME} could not be downloaded ({type(error).__name__}). Run with --no-encoder, which "
            f"finds fewer terms, or run `patentmt fetch` on a machine with a network and copy {cache_folder()} here."
        ) from error
    return weights, pieces


def _convert(weights: Path, pieces: Path, folder: Path) -> None:
    """Write the first layers as a CTranslate2 model in int8."""
    from ctranslate2 import specs
    from safetensors.numpy import load_file

    tensors = load_file(weights)
    encoder = specs.TransformerEncoderSpec(
        LAYERS, num_heads=12, pre_norm=False, activation=specs.Activation.GELU, layernorm_embedding=True
    )

    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = words = tensors["embeddings.word_embeddings.weight"]
    encoder.position_encodings.encodings = (
        tensors["embeddings.position_embeddings.weight"] + tensors["embeddings.token_type_embeddings.weight"][0]
    )
    set_norm(encoder.layernorm_embedding, tensors, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        set_linear(attention.linear[0], tensors, *(f"{name}.attention.self.{x}" for x in ("query", "key", "value")))
        set_linear(attention.linear[1], tensors, f"{name}.attention.output.dense")
        set_norm(attention.layer_norm, tensors, f"{name}.attention.output.LayerNorm")
        set_linear(layer.ffn.linear_0, tensors, f"{name}.intermediate.dense")
        set_linear(layer.ffn.linear_1, tensors, f"{name}.output.dense")
        set_norm(layer.ffn.layer_norm, tensors, f"{name}.output.LayerNorm")
    model = specs.TransformerEncoderModelSpec(encoder)
    model.register_vocabulary([str(index) for index in range(len(words))])  # it is only ever given ids
    model.config.unk_token, model.config.layer_norm_epsilon = str(_UNKNOWN), 1e-12
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(folder))
    (folder / _PIECES).write_bytes(pieces.read_bytes())
    write_manifest(folder, Manifest("encoder", FORMAT_VERSION, {"model": HUB_NAME, "layers": LAYERS}))


def _load(kind: Callable[[str], Any], path: Path) -> Any:
    try:
        return kind(str(path))
    except (RuntimeError, ValueError, OSError) as error:
        raise PatentmtError(f"damaged ({error}). Delete {cache_folder() / _NAME}, to fetch it again.", path) from error


class Encoder:
    """It loads in the background."""

    def __init__(self) -> None:
        import ctranslate2
        from sentencepiece import SentencePieceProcessor

        folder, workers = fetch_encoder(), worker_count()
        self._pool = ThreadPoolExecutor(workers)
        self._pieces = self._pool.submit(_load, SentencePieceProcessor, folder / _PIECES)
        settings = {"compute_type": "int8", "inter_threads": workers, "intra_threads": 1}
        self._model = self._pool.submit(_load, partial(ctranslate2.Encoder, **settings), folder)

    def similarities(self, source: str, morphemes: Tokens, target: str, words: Tokens) -> np.ndarray:
        """Cosines, morphemes x words."""
        japanese, english = self._start(source), self._start(target)
        return _pooled(*japanese, morphemes) @ _pooled(*english, words).T

    def _start(self, line: str) -> tuple[Iterator[np.ndarray], np.ndarray]:
        """The states of a line's pieces, window by window as they get ready, and the pieces' offsets."""
        pieces = self._pieces.result().encode(narrow(line), return_type="offset_mapping")
        # The model's ids are SentencePiece's moved up by one, as in fairseq.
        ids = np.array([piece + 1 if piece else _UNKNOWN for piece in pieces["ids"]] or [_UNKNOWN])
        windows = np.array_split(ids, -(-len(ids) // _WINDOW))
        return self._pool.map(self._states, windows), np.array(pieces["offsets"] or [(0, 0)])

    def _states(self, ids: np.ndarray) -> np.ndarray:
        # One window a call: nothing is padded, and a result never depends on what it was batched with.
        output = self._model.result().forward_batch([[_START, *ids.tolist(), _END]])
        return np.array(output.last_hidden_state)[0, 1:-1]


def _pooled(windows: Iterator[np.ndarray], offsets: np.ndarray, tokens: Tokens) -> np.ndarray:
    """A unit vector for each token: the sum of the pieces that it overlaps, each less the line's mean."""
    states = np.concatenate(list(windows))
    sums = np.cumsum(np.concatenate([np.zeros_like(states[:1]), states - states.mean(axis=0)]), axis=0)
    first = np.searchsorted(offsets[:, 1], [token.start for token in tokens], side="right")
    last = np.searchsorted(offsets[:, 0], [token.end for token in tokens], side="left")
    pooled = sums[np.maximum(first, last)] - sums[first]
    return pooled / np.maximum(np.linalg.norm(pooled, axis=1, keepdims=True), 1e-6)
