"""What earlier releases stored must open whole.

Each archive holds a prepared corpus, a model, phrases.tsv, edits.jsonl and a finished job, as the release with that
format wrote them for a toy language pair. Never make one again: add an archive for each new format.
"""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from patentmt.jobs.state import open_state

SOURCE = "patents/a.txt"
ENGLISH = "gear, board.\nlamp, bearing, pipe.\n"


@pytest.fixture(autouse=True, params=sorted(path.name for path in Path(__file__).parent.glob("*.tar.xz")))
def kept(request, tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name(request.param)) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATENTMT_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("engine", ["torch", "ctranslate2"])
def test_the_nmt(cli, write, engine):
    config = write("search.toml", "[search]", f'engine = "{engine}"')
    assert cli("nmt", "translate", "--model", "model", "--config", config, SOURCE).stdout == ENGLISH


def test_the_smt_and_the_aligner(cli):
    assert cli("smt", "translate", "--model", "model", SOURCE).stdout.lower() == ENGLISH
    links = cli("realign", "--model", "model", "--source", SOURCE, "--nmt", "english/a.txt").stdout
    assert links == "0-0 1-1 2-2 3-3\n0-0 1-1 2-2 3-3 4-4 5-5\n"


def test_the_prepared_corpus(cli):
    cli("smt", "train", "--corpus", "corpus", "--links", "corpus.links", "--model", "new")
    assert cli("smt", "translate", "--model", "new", SOURCE).stdout.lower() == ENGLISH


def test_phrases_and_edits(cli, write):
    draft = write("draft.en", "cog, board.", "lamp, bearing, pipe.")
    replace = "replace", "--nmt", draft, "--smt", "phrases.tsv", "--model", "model", "--policy", "paper"
    assert cli(*replace).stdout == ENGLISH
    assert cli("replace", "--nmt", "english/a.txt", "--apply", "edits.jsonl").stdout == draft.read_text()


def test_the_job(cli):
    with closing(sqlite3.connect("english/.patentmt/job.sqlite")) as database:
        (engine,) = database.execute("SELECT engine FROM answers").fetchone()
    with open_state(Path("english")) as state:
        assert [(entry.name, entry.counts.sentences) for entry in state.entries()] == [("a.txt", 2)]
        assert state.answers("a.txt", engine)["歯車、基板。"] == ["gear, board."]
    cli("translate", "patents", "-o", "english", "--model", "model", "--no-encoder")
    assert [path.read_text() for path in Path("english").glob("*.txt")] == [ENGLISH]
