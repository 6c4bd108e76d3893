"""Where downloaded and converted models are kept between runs."""

import os
from collections.abc import Callable
from pathlib import Path

from patentmt.storage.atomic import atomic_folder


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("PATENTMT_CACHE") or user_cache_path("patentmt"))


def cached_folder(name: str, fill: Callable[[Path], None]) -> Path:
    """The cache's folder of this name, which `fill` writes the first time. Other processes wait for it."""
    folder = cache_folder() / name
    if not folder.exists():
        from filelock import FileLock

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                with atomic_folder(folder) as temporary:
                    fill(temporary)
    return folder
