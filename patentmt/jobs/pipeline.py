"""Set up the work folder of `make all`: its inputs, and a settings file for each stage.

A file is rewritten only when its content changes. Its time then tells Make exactly which stages are out of date.
"""

from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from patentmt.errors import PatentmtError
from patentmt.formats.lines import iter_lines, iter_parallel, read_parallel, write_lines
from patentmt.jobs.config import read_config
from patentmt.storage.manifest import file_digest
from patentmt.storage.settings import format_settings
from patentmt.text.language import check_not_swapped, first_lines, is_japanese

_SUFFIXES = ("", ".gz", ".xz")
_PATH_KEYS = ("pretrained", "moses", "moses_ini", "giza")


def _find(data: Path, name: str) -> Path:
    found = [path for suffix in _SUFFIXES if (path := data / f"{name}{suffix}").is_file()]
    if len(found) > 1:
        raise PatentmtError(f"holds both {found[0].name} and {found[1].name}. Keep one.", data)
    if not found:
        raise PatentmtError(
            f"{name} is missing. DATA needs train, dev and test files, each as .ja and .en (plain, .gz or .xz).", data
        )
    return found[0]


def _update(path: Path, lines: Iterable[str]) -> None:
    lines = list(lines)
    if not _holds(path, lines):
        write_lines(path, lines)


def _holds(path: Path, lines: Iterable[str]) -> bool:
    return path.exists() and path.read_bytes() == "".join(f"{line}\n" for line in lines).encode()


def _check_languages(source: Path, target: Path) -> None:
    japanese, english = (first_lines(iter_lines(path)) for path in (source, target))
    if not japanese or not english:
        raise PatentmtError("is empty. Each of train, dev and test needs sentences.", target if japanese else source)
    check_not_swapped(japanese, english, target)
    if is_japanese(english) or not is_japanese(japanese):
        raise PatentmtError(f"must hold Japanese, and {target.name} English.", source)


def _link_training_files(data: Path, inputs: Path) -> None:
    """The corpus may be too large to copy, so a digest stands for it."""
    paths = [_find(data, f"train.{language}") for language in ("ja", "en")]
    digests = [file_digest(path) for path in paths]
    if not _holds(inputs / "train.sha256", digests):
        _check_languages(*paths)
        for _ in iter_parallel(*paths):
            pass
    _update(inputs / "train.sha256", digests)
    for language, path in zip(("ja", "en"), paths, strict=True):
        link = inputs / f"train.{language}"
        if link.resolve() != path.resolve():
            link.unlink(missing_ok=True)
            link.symlink_to(path.resolve())


def _copy_held_out(data: Path, inputs: Path, name: str) -> None:
    paths = [_find(data, f"{name}.{language}") for language in ("ja", "en")]
    _check_languages(*paths)
    ids = data / f"{name}.doc"
    source, target, *documents = read_parallel(*paths, *([ids] if ids.exists() else []))
    _update(inputs / f"{name}.ja", source)
    _update(inputs / f"{name}.en", target)
    # Held-out sets are mostly drawn line by line, so without ids each line is a document of its own.
    _update(inputs / f"{name}.doc", documents[0] if documents else map(str, range(len(source))))


def _with_full_paths(settings: Any) -> Any:
    """The stages run in the work folder, where a relative path would lead elsewhere."""
    paths = {key: Path(value) for key in _PATH_KEYS if (value := getattr(settings, key, None))}
    return replace(settings, **{key: str(path.resolve()) for key, path in paths.items() if path.exists()})


def plan(config_file: Path, data: Path, work: Path) -> None:
    config = read_config(config_file)
    if not data.is_dir():
        raise PatentmtError("no such folder. DATA names a folder of {train,dev,test}.{ja,en}.", data)
    if (work / "inputs").resolve() == data.resolve():
        raise PatentmtError("this is the work folder's own copy. Keep your corpus elsewhere.", data)
    _link_training_files(data, work / "inputs")
    for name in ("dev", "test"):
        _copy_held_out(data, work / "inputs", name)
    tables = {field.name: _with_full_paths(getattr(config, field.name)) for field in fields(config)}
    for name, settings in tables.items():
        _update(work / "settings" / f"{name}.toml", format_settings(name, settings))
    words = replace(
        tables["nmt"], vocabulary="words", vocabulary_size=config.paper.word_vocabulary_size, pretrained=None
    )
    _update(work / "settings" / "nmt-words.toml", format_settings("nmt", words))
    models = {
        work / "settings" / "waitk" / f"{name}.toml": nmt for name, nmt in config.waitk.models(config.nmt).items()
    }
    for path in set(work.glob("settings/waitk/*.toml")) - set(models):
        path.unlink()
    for path, settings in models.items():
        _update(path, format_settings("nmt", settings))
