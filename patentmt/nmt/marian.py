"""Pretrained Marian models in the Hugging Face format: fetched, converted once, and cached."""

import hashlib
import json
import re
import shutil
import unicodedata
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from sentencepiece import SentencePieceProcessor

from patentmt.errors import PatentmtError
from patentmt.nmt.shortlist import write_shortlist
from patentmt.nmt.stored import CONVERTED, PART, VERSION, StoredModel
from patentmt.nmt.vocabulary import SPACE
from patentmt.progress import log
from patentmt.storage.cache import cached_folder
from patentmt.storage.manifest import MANIFEST, Manifest, file_digest, stored_folder, write_manifest
from patentmt.text.normalize import JAPANESE

DEFAULT_MODEL = "Mitsua/elan-mt-bt-ja-en"

_HUB_NAME = re.compile(r"[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*", re.ASCII)
_SMALL_FILES = ["config.json", "vocab.json", "source.spm", "target.spm"]
_TEXT_FILES = [*_SMALL_FILES, "*token*.json"]
_WEIGHT_FILES = ["model.safetensors", "pytorch_model.bin"]
_SOURCE_TOKENS = 128  # these models learned from sentences, and leave out parts of longer text

_SUPERSCRIPTS = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]+[⁺⁻]?")
_FRACTION = re.compile("(?<=[0-9])[¼-¾⅐-⅞]")
_CIRCLED = re.compile("[①-⑳]")


def spell_out(line: str) -> str:
    """Marian's vocabularies apply NFKC, which would make 102 of 10², 11/2 of 1½ and 1 of ①."""
    line = _SUPERSCRIPTS.sub(lambda match: "^" + unicodedata.normalize("NFKC", match[0]).replace("−", "-"), line)
    return _CIRCLED.sub(r"(\g<0>)", _FRACTION.sub(r" \g<0>", line))


class MarianVocabulary:
    def __init__(self, model: StoredModel, side: str) -> None:
        self._pieces = SentencePieceProcessor(model_proto=(model.folder / f"{side}.spm").read_bytes())
        self.tokens: list[str] = json.loads((model.folder / CONVERTED / "shared_vocabulary.json").read_bytes())
        self._ids = {token: number for number, token in enumerate(self.tokens)}

    def encode(self, line: str) -> list[int]:
        return [
            self._ids.get(piece, self._ids["<unk>"]) for piece in self._pieces.encode(spell_out(line), out_type=str)
        ]

    def decode(self, ids: Iterable[int]) -> str:
        return self._pieces.decode_pieces([self.tokens[token] for token in ids]).replace(SPACE, " ").strip()

    def unknown(self, line: str) -> str:
        return "".join(piece for piece in self._pieces.encode(spell_out(line), out_type=str) if piece not in self._ids)


def fetch_model(name: str | Path | None = None) -> StoredModel:
    """The converted model for a hub name or a folder. Only the first call for a name uses the network."""
    name = str(name or DEFAULT_MODEL)
    local = Path(name)
    if local.is_dir():
        name = str(local.resolve())
        stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in _model_files(local)]
        key = hashlib.sha256(repr((name, stamps)).encode()).hexdigest()[:32]
    elif _HUB_NAME.fullmatch(name):
        key = name.replace("/", "--")
    else:
        raise PatentmtError("no such folder, nor is it a hub name like owner/model. Check the path.", name)
    return StoredModel.open(cached_folder(f"{PART}/{key}", partial(_fill_cache, name)))


def install_model(name: str, model: Path) -> None:
    """Make a pretrained model the nmt/ part of `model`."""
    converted = fetch_model(name)
    with stored_folder(model / PART) as folder:
        shutil.copytree(converted.folder, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    log.info("%s now holds %s.", model / PART, name)


def _model_files(folder: Path) -> list[Path]:
    weights = [name for name in _WEIGHT_FILES if (folder / name).is_file()][:1] or _WEIGHT_FILES[:1]
    if missing := [name for name in _SMALL_FILES + weights if not (folder / name).is_file()]:
        raise PatentmtError(
            f"no neural model here: neither {PART}/{MANIFEST}, which `patentmt nmt train` writes, "
            f"nor a Marian model's {', '.join(missing)}.",
            folder,
        )
    return [folder / name for name in _SMALL_FILES + weights]


def copy_text_files(original: Path, folder: Path) -> None:
    """All that a model needs beside its weights."""
    for pattern in _TEXT_FILES:
        for path in original.glob(pattern):
            shutil.copyfile(path, folder / path.name)


def original_folder(name: str) -> Path:
    """The model in its own format."""
    if Path(name).is_dir():
        return Path(name)
    if not _HUB_NAME.fullmatch(name):
        raise PatentmtError("no such folder. Check the path.", name)
    from huggingface_hub import snapshot_download

    log.info("Fetching %s. None of your text is sent.", name)
    try:
        # The pickled weights are fetched only from a repository that has no others.
        for weights in _WEIGHT_FILES:
            folder = Path(snapshot_download(name, allow_patterns=[*_TEXT_FILES, weights]))
            if (folder / weights).exists():
                break
    except Exception as error:  # the hub's client raises the errors of whichever HTTP library it uses
        cause = str(error).strip().partition("\n")[0]
        raise PatentmtError(
            f"no such folder, and the Hugging Face hub gave no such model ({cause}). "
            "Check the name and the connection, or download the model elsewhere and give its folder.",
            name,
        ) from error
    return folder


def _fill_cache(name: str, folder: Path) -> None:
    write_manifest(folder, Manifest(PART, VERSION, {"pretrained": name}, convert(original_folder(name), folder)))


def convert(original: Path, folder: Path) -> dict[str, Any]:
    """Write the files of a converted model. Gives the counts for its manifest."""
    files = _model_files(original)
    log.info("Converting the model for CTranslate2.")
    from safetensors import SafetensorError

    from patentmt.nmt.marian_export import export_marian

    try:
        config = json.loads((original / "config.json").read_bytes())
        if config.get("model_type") != "marian" or not config.get("share_encoder_decoder_embeddings", True):
            raise ValueError("it is not a Marian model with one vocabulary")
        export_marian(config, original / "vocab.json", files[-1], folder / CONVERTED)
    except KeyError as error:
        raise PatentmtError(f"cannot be converted: {error} is missing or unknown.", original) from error
    except (ValueError, TypeError, RuntimeError, OSError, EOFError, SafetensorError, UnpicklingError) as error:
        raise PatentmtError(f"cannot be converted: {error}.", original) from error
    for side in "source.spm", "target.spm":
        shutil.copyfile(original / side, folder / side)
    # About half of the shared vocabulary is Japanese, which English output needs only to copy it.
    tokens = json.loads((folder / CONVERTED / "shared_vocabulary.json").read_bytes())
    copies = {token: [token] for token in tokens if JAPANESE.search(token)}
    write_shortlist(folder / CONVERTED, [token for token in tokens if token not in copies], copies)
    positions = config["max_position_embeddings"]
    return {
        "fingerprint": hashlib.sha256(" ".join(map(file_digest, files)).encode()).hexdigest(),
        "positions": positions,
        "longest_source": min(_SOURCE_TOKENS, positions // 3),
    }
