"""The nmt/ folder of a model. docs/nmt.md lists its files. Nothing here imports PyTorch."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file

from patentmt.errors import PatentmtError
from patentmt.nmt.settings import Language, NmtSettings
from patentmt.nmt.vocabulary import Vocabulary, load_vocabulary
from patentmt.storage.manifest import MANIFEST, Manifest, file_digest, read_manifest
from patentmt.storage.settings import parse_settings
from patentmt.text.normalize import fold_width

PART = "nmt"
VERSION = 1
WEIGHTS = "weights.safetensors"
LEXICON = "lexicon.safetensors"
CONVERTED = "ctranslate2"  # a pretrained model's weights; ours are converted into the cache

_DAMAGED = "damaged or missing. Restore the model from a copy, or train it again."


def source_text(line: str) -> str:
    """What a network reads of a line: １２ａ and 12a are one thing to it."""
    return fold_width(line).strip()


@dataclass(frozen=True)
class StoredModel:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path, kind: str = PART) -> "StoredModel":
        return cls(folder, read_manifest(folder, kind, VERSION))

    @cached_property
    def settings(self) -> NmtSettings:
        return parse_settings(NmtSettings, self.manifest.settings, self.folder / MANIFEST)

    @cached_property
    def source(self) -> Vocabulary:
        return self._vocabulary("source", self.settings.source_language)

    @cached_property
    def target(self) -> Vocabulary:
        return self._vocabulary("target", self.settings.target_language)

    def _vocabulary(self, side: str, language: Language) -> Vocabulary:
        try:
            return load_vocabulary(self.folder / side, language, self.settings)
        except (RuntimeError, ValueError) as error:
            raise PatentmtError(f"its {side} vocabulary is {_DAMAGED}", self.folder) from error

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything in the folder that translation reads."""
        if self.settings.pretrained:
            return self.manifest.counts["fingerprint"]
        files = [self.folder / WEIGHTS, *self.shared_files()]
        return hashlib.sha256(" ".join([repr(self.manifest.settings), *map(file_digest, files)]).encode()).hexdigest()

    def shared_files(self) -> list[Path]:
        """The vocabularies and the lexicon, which are settled before the first update."""
        return sorted([*self.folder.glob("source.*"), *self.folder.glob("target.*"), self.folder / LEXICON])

    def arrays(self, name: str) -> dict[str, NDArray[Any]]:
        try:
            return load_file(self.folder / name)
        except (SafetensorError, FileNotFoundError) as error:
            raise PatentmtError(_DAMAGED, self.folder / name) from error
