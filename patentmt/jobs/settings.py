"""The options of a document job."""

from dataclasses import dataclass, field
from pathlib import Path

from patentmt.nmt.settings import SearchSettings
from patentmt.replace.settings import Thresholds


@dataclass(frozen=True)
class JobOptions:
    model: str | None = None  # a folder or a hub name; None for the default pretrained model
    glossary: Path | None = None
    memory: Path | None = None
    bilingual: tuple[str, ...] = ()  # of "docx", "xliff" and "tmx"
    search: SearchSettings = field(default_factory=SearchSettings)
    thresholds: Thresholds = field(default_factory=Thresholds)
    use_encoder: bool = True
