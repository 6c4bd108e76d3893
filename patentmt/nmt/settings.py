"""The [nmt] table, for training, and the [search] table, for translation. docs/nmt.md explains each key."""

from dataclasses import dataclass
from typing import Literal

from patentmt.storage.settings import require_positive

Language = Literal["ja", "en"]
Device = Literal["auto", "cpu", "cuda"]

# What a fine-tuned model takes over from its parent.
STRUCTURE = (
    "source_language",
    "vocabulary",
    "vocabulary_size",
    "shared_vocabulary",
    "architecture",
    "width",
    "feed_forward",
    "heads",
    "encoder_layers",
    "decoder_layers",
    "lexical_prior",
    "reading",
)


@dataclass(frozen=True)
class NmtSettings:
    pretrained: str | None = None  # a Marian model's hub name or folder, in place of training
    source_language: Language = "ja"

    vocabulary: Literal["pieces", "words"] = "pieces"
    vocabulary_size: int = 8000
    shared_vocabulary: bool = False
    max_tokens: int = 256  # longer pairs are left out of training, and counted
    max_ratio: float = 9.0

    architecture: Literal["transformer", "lstm"] = "transformer"
    width: int = 160
    feed_forward: int = 384
    heads: int = 5
    encoder_layers: int = 4
    decoder_layers: int = 2
    lexical_prior: bool = True
    reading: Literal["sentence", "wait-k", "multi-path"] = "sentence"
    k: int = 3

    epochs: float = 10.0
    batch_tokens: int = 1200
    batch_sentences: int | None = None  # a second bound on a batch
    accumulate: int = 2  # batches in one update, on each device
    optimizer: Literal["muon", "adam"] = "muon"
    learning_rate: float = 0.003
    schedule: Literal["linear", "plateau"] = "linear"
    weight_decay: float = 0.1
    clip: float = 1.0
    dropout: float = 0.1
    label_smoothing: float = 0.1
    sampled_softmax: int = 0  # how many rival words a batch is scored against; 0 for all
    validate_every: float = 1.0  # epochs
    patience: int = 5
    average: int = 3
    seed: int = 1
    compile: bool = False
    device: Device = "auto"

    def __post_init__(self) -> None:
        require_positive(self, "vocabulary_size", "max_tokens", "max_ratio", "width", "feed_forward", "heads", "k")
        require_positive(self, "encoder_layers", "decoder_layers", "epochs", "batch_tokens", "accumulate", "clip")
        require_positive(self, "learning_rate", "validate_every", "patience", "average", "batch_sentences")
        for name in ("dropout", "label_smoothing", "weight_decay"):
            if not 0 <= getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 0 and below 1, not {getattr(self, name)}.")
        for name in ("sampled_softmax", "seed"):
            if getattr(self, name) < 0:
                raise ValueError(f"{name} must not be negative.")
        multiple = 2 * self.heads if self.architecture == "transformer" else 2
        if self.width % multiple:
            raise ValueError(f"width must be a multiple of {multiple} for this model, not {self.width}.")

    @property
    def target_language(self) -> Language:
        return "en" if self.source_language == "ja" else "ja"

    @property
    def causal(self) -> bool:
        """Whether the encoder looks only backwards, so that it can read a token at a time."""
        return self.reading != "sentence"

    @property
    def source_scale(self) -> float:
        """What source embeddings are multiplied by."""
        return self.width**0.5

    @property
    def target_scale(self) -> float:
        """Lower, or the tied output layer of a new Transformer would predict the token that it has just read."""
        return self.width**0.5 / 4


@dataclass(frozen=True)
class SearchSettings:
    beam: int = 2  # as in CTranslate2. The search is most of a job's time, and 4 nearly doubles it
    length_penalty: float = 1.0  # hypotheses are ranked by log-probability / length ** length_penalty
    batch_tokens: int = 512
    engine: Literal["auto", "torch", "ctranslate2"] = "auto"
    device: Device = "auto"
    shortlist: bool = True

    def __post_init__(self) -> None:
        require_positive(self, "beam", "batch_tokens")
        if self.length_penalty < 0:
            raise ValueError("length_penalty must not be negative.")
