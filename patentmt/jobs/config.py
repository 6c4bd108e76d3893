"""The settings file of a pipeline: one TOML table for each stage."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from patentmt.align.settings import AlignSettings
from patentmt.corpus.settings import PrepareSettings
from patentmt.errors import PatentmtError
from patentmt.formats.lines import read_lines
from patentmt.nmt.settings import NmtSettings, SearchSettings
from patentmt.replace.settings import Thresholds
from patentmt.smt.settings import SmtSettings
from patentmt.storage.settings import parse_settings, require_positive
from patentmt.waitk.settings import WaitkSettings


@dataclass(frozen=True)
class PaperSettings:
    word_vocabulary_size: int = 40_000  # of the MeCab-word models that `make paper` trains; the rest is as in [nmt]

    def __post_init__(self) -> None:
        require_positive(self, "word_vocabulary_size")


@dataclass(frozen=True)
class Config:
    prepare: PrepareSettings = field(default_factory=PrepareSettings)
    align: AlignSettings = field(default_factory=AlignSettings)
    smt: SmtSettings = field(default_factory=SmtSettings)
    nmt: NmtSettings = field(default_factory=NmtSettings)
    search: SearchSettings = field(default_factory=SearchSettings)
    replace: Thresholds = field(default_factory=Thresholds)
    paper: PaperSettings = field(default_factory=PaperSettings)
    waitk: WaitkSettings = field(default_factory=WaitkSettings)


def read_config(path: Path | None) -> Config:
    """The settings in a TOML file, or the defaults where there is none."""
    if path is None:
        return Config()
    try:
        return parse_settings(Config, tomllib.loads("\n".join(read_lines(path))), path)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PatentmtError(f"not valid TOML: {error}.", path) from error
