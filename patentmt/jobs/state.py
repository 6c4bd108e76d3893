"""What an output folder remembers between runs, in one SQLite file that only one job can hold at a time."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from patentmt.errors import PatentmtError
from patentmt.jobs.inputs import STATE_FOLDER, Input
from patentmt.jobs.tasks import Answers
from patentmt.reports.index import BILINGUAL, INDEX, REPORTS, Counts, Entry
from patentmt.storage.manifest import check_version, file_digest

VERSION = 1

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS documents (
    name TEXT PRIMARY KEY COLLATE NOCASE,  -- of the translation, within the folder
    path BLOB NOT NULL UNIQUE,             -- of the input
    content TEXT,                          -- digest of the input
    asked TEXT,                            -- digest of that, the model, the options, the glossary and the memory
    used TEXT,                             -- the same, less the entries that this document has no use for
    written TEXT,                          -- digest of the translation
    counts TEXT,                           -- JSON
    failure TEXT
);
CREATE TABLE IF NOT EXISTS answers (name TEXT PRIMARY KEY COLLATE NOCASE, engine TEXT, json_zlib BLOB);
CREATE TEMP TABLE found (path BLOB UNIQUE, name TEXT, is_patent INTEGER);
CREATE TEMP TABLE pending (name TEXT, content TEXT, size INTEGER, batch INTEGER);
PRAGMA user_version = {VERSION};
"""


@dataclass(frozen=True)
class Record:
    name: str
    path: Path
    content: str | None = None
    asked: str | None = None
    used: str | None = None
    written: str | None = None


@dataclass(frozen=True)
class Pending:
    record: Record
    content: str  # digest of the input
    size: int
    batch: int


def _record(name: str, path: bytes, *digests: str | None) -> Record:
    return Record(name, Path(os.fsdecode(path)), *digests)


def _names(wanted: str) -> Iterator[str]:
    """a.txt, a-2.txt, a-3.txt and so on."""
    name = PurePosixPath(wanted)
    if name.parts[0].lower() in (INDEX, REPORTS, BILINGUAL, STATE_FOLDER):
        name = PurePosixPath(f"_{wanted}")
    yield str(name)
    yield from (str(name.with_stem(f"{name.stem}-{number}")) for number in count(2))


def _has_moved(record: Record, path: Path) -> bool:
    """Whether `path` is the record's input in a new place, and not another file of its name."""
    is_readable = path.is_file() and os.access(path, os.R_OK)
    return not record.path.exists() and is_readable and record.content in (None, file_digest(path))


class State:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._database = database
        self._untried: dict[str, Iterator[str]] = {}  # for each name that several inputs want

    def _rows(self, query: str) -> Iterator[tuple[Any, ...]]:
        """The rows of `SELECT rowid, ... WHERE rowid > ?` a few at a time, so that tables may change meanwhile."""
        last = 0
        while rows := self._database.execute(f"{query} ORDER BY 1 LIMIT 200", (last,)).fetchall():
            yield from (row[1:] for row in rows)
            last = rows[-1][0]

    def _find(self, column: str, value: str | bytes) -> Record | None:
        query = f"SELECT name, path, content, asked, used, written FROM documents WHERE {column} = ?"
        row = self._database.execute(query, (value,)).fetchone()
        return _record(*row) if row else None

    def _is_output(self, path: Path) -> bool:
        if not (path := path.resolve()).is_relative_to(self.folder):
            return False
        name = os.fsencode(path.relative_to(self.folder).as_posix()).decode(errors="replace")
        return name.partition("/")[0] in (INDEX, REPORTS, BILINGUAL) or self._find("name", name) is not None

    def register(self, inputs: Iterable[Input]) -> int:
        """Note this run's inputs, less this folder's own files, and return how many are patents."""
        rows = ((os.fsencode(i.path), i.name, i.is_patent) for i in inputs if not self._is_output(i.path))
        self._database.executemany("INSERT OR IGNORE INTO found VALUES (?, ?, ?)", rows)
        # Sorted, so that neither names nor batches depend on the order of the arguments.
        self._database.execute("CREATE TEMP TABLE inputs AS SELECT * FROM found ORDER BY name, path")
        self._database.execute(
            "DELETE FROM documents WHERE written IS NULL AND failure IS NOT NULL "
            "AND path NOT IN (SELECT path FROM found)"
        )
        return self._database.execute("SELECT count(*) FROM inputs WHERE is_patent").fetchone()[0]

    def records(self) -> Iterator[Record]:
        """The record of each patent of this run. A new one gets a name that no other file has, and keeps it."""
        for path, wanted in self._rows("SELECT rowid, path, name FROM inputs WHERE is_patent AND rowid > ?"):
            yield self._find("path", path) or self._new_record(Path(os.fsdecode(path)), wanted)

    def _new_record(self, path: Path, wanted: str) -> Record:
        names = self._untried.get(wanted) or _names(wanted)
        while True:
            owner = self._find("name", name := next(names))
            if owner is None and not os.path.lexists(self.folder / name):
                self._database.execute("INSERT INTO documents (name, path) VALUES (?, ?)", (name, os.fsencode(path)))
                return Record(name, path)
            if owner is not None and _has_moved(owner, path):
                self._database.execute("UPDATE documents SET path = ? WHERE name = ?", (os.fsencode(path), name))
                return replace(owner, path=path)
            self._untried[wanted] = names

    def add_pending(self, pending: Pending) -> None:
        row = pending.record.name, pending.content, pending.size, pending.batch
        self._database.execute("INSERT INTO pending VALUES (?, ?, ?, ?)", row)

    def pending_bytes(self) -> int:
        return int(self._database.execute("SELECT total(size) FROM pending").fetchone()[0])

    def pending(self) -> Iterator[Pending]:
        self._database.commit()  # every name is on record before a file takes it
        query = (
            "SELECT p.rowid, p.content, size, batch, name, path, d.content, asked, used, written "
            "FROM pending p JOIN documents d USING (name) WHERE p.rowid > ?"
        )
        return (Pending(_record(*record), content, size, batch) for content, size, batch, *record in self._rows(query))

    def answers(self, name: str, engine: str) -> Answers:
        """What this engine made of the document's sentences the last time."""
        query = "SELECT json_zlib FROM answers WHERE name = ? AND engine = ?"
        row = self._database.execute(query, (name, engine)).fetchone()
        return json.loads(zlib.decompress(row[0])) if row else {}

    def keep_answers(self, answers: Mapping[str, Answers], engine: str) -> None:
        rows = [(name, engine, zlib.compress(json.dumps(found).encode())) for name, found in answers.items()]
        with self._database as database:
            database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", rows)

    def begin(self, name: str) -> None:
        """Note that a document's files are about to change, so that no mix of old and new passes as finished."""
        with self._database as database:
            database.execute("UPDATE documents SET asked = NULL, used = NULL WHERE name = ?", (name,))

    def finish(self, record: Record, counts: Counts) -> None:
        with self._database as database:
            database.execute(
                "UPDATE documents SET (content, asked, used, written, counts, failure) = (?, ?, ?, ?, ?, NULL) "
                "WHERE name = ?",
                (record.content, record.asked, record.used, record.written, json.dumps(asdict(counts)), record.name),
            )

    def confirm(self, name: str, asked: str) -> None:
        """Note that a translation stands as it is."""
        with self._database as database:
            database.execute("UPDATE documents SET asked = ?, failure = NULL WHERE name = ?", (asked, name))

    def fail(self, name: str, failure: str) -> None:
        with self._database as database:
            text = failure.encode(errors="replace").decode()
            database.execute("UPDATE documents SET asked = NULL, failure = ? WHERE name = ?", (text, name))

    def entries(self) -> Iterator[Entry]:
        """Every document in the folder, the worst first."""
        rows = self._database.execute(
            "SELECT name, path, counts, failure FROM documents WHERE counts IS NOT NULL OR failure IS NOT NULL "
            "ORDER BY failure IS NULL, "
            "json_extract(counts, '$.errors') DESC, json_extract(counts, '$.warnings') DESC, name"
        )
        for name, path, counts, failure in rows:
            yield Entry(name, path.decode(errors="replace"), Counts(**json.loads(counts)) if counts else None, failure)

    def others(self) -> Iterator[str]:
        """The files in this run's folders that are of no patent format."""
        return (name for (name,) in self._database.execute("SELECT name FROM inputs WHERE NOT is_patent"))


@contextmanager
def open_state(folder: Path) -> Iterator[State]:
    """The state of an output folder. The system frees its lock when the job ends, however it ends."""
    path = folder / STATE_FOLDER / "job.sqlite"
    taken = [name for name in (INDEX, REPORTS, BILINGUAL) if (folder / name).exists()]
    if taken and not path.exists():
        raise PatentmtError(f"already holds {taken[0]}, which this job would write over. Name another folder.", folder)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=1)) as database:
            # With the lock held for good, write-ahead logging needs no shared memory and works on network drives.
            database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            )
            check_version(database.execute("PRAGMA user_version").fetchone()[0], VERSION, path)
            database.executescript(_SCHEMA)
            yield State(folder.resolve(), database)
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith("SQLITE_BUSY"):
            raise PatentmtError("another job is writing here. Wait for it, or name another folder.", folder) from error
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise PatentmtError(f"damaged ({error}). Name another output folder.", path) from error
        raise PatentmtError(f"{error}. Make room, and run the same command to do what is left.", path) from error
