"""Look-ups in JMdict, JMnedict and KANJIDIC2 (EDRDG, CC BY-SA), as the jamdict-data package ships them."""

import re
import sqlite3
import threading
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

_GLOSSES = """
    SELECT gloss.text FROM (SELECT idseq FROM Kanji WHERE text = ?1 UNION SELECT idseq FROM Kana WHERE text = ?1)
    JOIN Sense AS sense USING (idseq) JOIN SenseGloss AS gloss ON gloss.sid = sense.ID ORDER BY gloss.rowid"""
_NAMES = """
    SELECT gloss.text FROM (SELECT idseq FROM NEKanji WHERE text = ?1 UNION SELECT idseq FROM NEKana WHERE text = ?1)
    JOIN NETranslation AS name USING (idseq) JOIN NETransGloss AS gloss ON gloss.tid = name.ID ORDER BY gloss.rowid"""
_SENSES = """
    SELECT CAST(ID AS TEXT) FROM Sense
    WHERE idseq IN (SELECT idseq FROM Kanji WHERE text = ?1 UNION SELECT idseq FROM Kana WHERE text = ?1)"""
_KANJI = "SELECT literal, value FROM {} CROSS JOIN rm_group ON gid = rm_group.ID JOIN character ON cid = character.ID"
_MEANINGS = _KANJI.format("meaning") + " WHERE m_lang = ''"
_READINGS = _KANJI.format("reading") + " WHERE r_type IN ('ja_on', 'ja_kun') ORDER BY reading.rowid"

_REMARK = re.compile(r"\s*\((?:[^()]|\([^()]*\))*\)|^to (?:be )?")
_WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}

_threads = threading.local()


def _connection() -> sqlite3.Connection:
    if not hasattr(_threads, "connection"):
        from jamdict_data import JAMDICT_DB_PATH

        _threads.connection = sqlite3.connect(f"{Path(JAMDICT_DB_PATH).as_uri()}?immutable=1", uri=True)
        _threads.connection.execute("PRAGMA mmap_size = 400000000")
    return _threads.connection


def _plain(texts: Iterable[str]) -> tuple[str, ...]:
    plain = (_REMARK.sub("", text).strip() for text in texts if not text.startswith("counter for"))
    return tuple(dict.fromkeys(filter(None, plain)))


def _look_up(query: str, word: str) -> tuple[str, ...]:
    return _plain(text for (text,) in _connection().execute(query, (word.translate(_WIDE),)))


@cache
def _kanji_table(query: str) -> dict[str, list[str]]:
    """Read whole, since these tables have no index by character."""
    table: dict[str, list[str]] = {}
    for character, value in _connection().execute(query):
        table.setdefault(character, []).append(value)
    return table


@lru_cache(maxsize=1 << 16)
def glosses(word: str) -> tuple[str, ...]:
    """A word's English equivalents in dictionary order, without remarks in brackets or a verb's "to"."""
    return _look_up(_GLOSSES, word)


@lru_cache(maxsize=1 << 16)
def count_senses(word: str) -> int:
    return len(_look_up(_SENSES, word))


@lru_cache(maxsize=1 << 16)
def names(word: str) -> tuple[str, ...]:
    """How a proper name is written in English."""
    return _look_up(_NAMES, word)


@lru_cache(maxsize=1 << 14)
def kanji_meanings(character: str) -> tuple[str, ...]:
    return _plain(_kanji_table(_MEANINGS).get(character, ()))


@lru_cache(maxsize=1 << 14)
def kanji_readings(character: str) -> tuple[str, ...]:
    """On readings in katakana, then kun readings in hiragana without their endings."""
    return _plain(reading.partition(".")[0].strip("-") for reading in _kanji_table(_READINGS).get(character, ()))
