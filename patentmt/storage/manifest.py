"""The manifest of a stored folder: what it is, its format version, its settings and its counts."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from patentmt.errors import PatentmtError
from patentmt.storage.atomic import atomic_file, atomic_folder

MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    kind: str
    version: int
    settings: dict[str, Any] = field(default_factory=dict)
    counts: dict[str, Any] = field(default_factory=dict)


def write_json(path: Path, value: object) -> None:
    with atomic_file(path) as temporary:
        temporary.write_text(json.dumps(value, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_json(folder / MANIFEST, asdict(manifest))


def check_version(found: int, known: int, path: Path, line: int | None = None) -> None:
    if found > known:
        message = f"format version {found} is newer than this patentmt reads ({known}). Upgrade patentmt."
        raise PatentmtError(message, path, line)


def read_manifest(folder: Path, kind: str, version: int) -> Manifest:
    """The manifest of a finished `kind` folder, in a format no newer than `version`."""
    path = folder / MANIFEST
    if not path.is_file():
        raise PatentmtError(f"no finished {kind} here ({MANIFEST} is missing). Check the path, or build it.", folder)
    try:
        stored = json.loads(path.read_bytes())
        check_version(stored["version"], version, path)
        manifest = Manifest(**stored)
    except (ValueError, TypeError, KeyError) as error:
        raise PatentmtError(f"damaged ({error}). Restore it from a copy, or build it again.", path) from error
    if manifest.kind != kind:
        raise PatentmtError(f"this folder holds {manifest.kind!r}, not {kind!r}. Check the path.", folder)
    return manifest


@contextmanager
def stored_folder(path: Path) -> Iterator[Path]:
    """`atomic_folder`, but it only ever replaces a folder that patentmt wrote: one with a manifest."""
    if path.exists() and any(path.iterdir()):
        try:
            Manifest(**json.loads((path / MANIFEST).read_bytes()))
        except (OSError, ValueError, TypeError):
            raise PatentmtError("this folder holds other files. Name a new or empty folder.", path) from None
    with atomic_folder(path) as folder:
        yield folder


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
