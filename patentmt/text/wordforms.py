"""English dictionary forms and plurals, from the tables of lemminflect.

Its own functions first parse every row, which takes a second. Here only the rows that are asked for are parsed.
"""

import gzip
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path


@cache
def _table(setting: str) -> list[str]:
    """The sorted rows of the file that lemminflect's `setting` names: word, tag, forms."""
    from lemminflect import config

    path = Path(getattr(config, setting))
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return sorted(row for row in data.decode().splitlines() if not row.startswith("#"))


def _forms(word: str, *settings: str) -> dict[str, tuple[str, ...]]:
    """By tag. A later table corrects an earlier one."""
    found = {}
    for rows in map(_table, settings):
        for row in rows[bisect_left(rows, word + ",") : bisect_left(rows, word + "-")]:  # the hyphen follows the comma
            _, tag, forms, *_ = row.lower().split(",")
            found[tag.upper()] = tuple(forms.split("/"))
    return found


@lru_cache(maxsize=1 << 17)
def lemmas_of(word: str) -> dict[str, tuple[str, ...]]:
    """A lower-case word's dictionary forms, by part of speech. Empty for a word that is not listed."""
    return _forms(word, "lemma_lu_fn", "lemma_overrides_fn")


def listed_plural(noun: str) -> str:
    """Empty for a word that is not listed. One that is also a mass noun is listed as its own plural first."""
    forms = _forms(noun, "inflection_lu_fn").get("NOUN", ("",))
    return next((form for form in forms if form != noun), noun)
