import json

import huggingface_hub
import pytest

from patentmt.formats.glossary import read_glossary
from patentmt.formats.memory import write_tmx
from patentmt.formats.phrases import Phrase, PhraseScores, write_phrases
from patentmt.jobs.config import read_config

SOURCE = ["図１を参照する。", "ポンプは２つの逆止弁を備える。"]
TARGET = ["See FIG. 1.", "The pump has two check valves."]
ROWS = ["line\tja\ten\tsource", f"2\t逆止弁\tnon-return valve\t{SOURCE[1]}"]


@pytest.fixture
def files(write):
    return "--source", write("in.ja", *SOURCE), "--nmt", write("out.en", *TARGET), "--no-encoder"


def test_two_options_in_an_empty_folder(cli, write, encoder):
    result = cli("replace", "--nmt", write("out.en", *TARGET), "--smt", write("phrases.tsv", *ROWS))
    assert result.stdout == "See FIG. 1.\nThe pump has two non-return valves.\n"


def test_the_papers_policy_needs_no_more(cli, write):
    result = cli(
        "replace", "--nmt", write("out.en", *TARGET), "--smt", write("phrases.tsv", *ROWS), "--policy", "paper"
    )
    assert result.stdout == "See FIG. 1.\nThe pump has two non-return valve.\n"


def test_the_encoder_finds_what_the_dictionary_lacks(cli, write, encoder):
    source, target = (
        write("in.ja", "前記筐体は放熱部を有する。"),
        write("out.en", "The enclosure has a cooling portion."),
    )
    result = cli("replace", "--source", source, "--nmt", target, "--glossary", write("g.tsv", "放熱部\theat sink"))
    assert result.stdout == "The enclosure has a heat sink.\n"


def test_a_failed_download_names_the_way_out(cli, write, tmp_path, monkeypatch):
    def refuse(*arguments):
        raise ConnectionError

    monkeypatch.setenv("PATENTMT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    files = "--source", write("in.ja", "蓋は赤い。"), "--nmt", write("out.en", "It is red.")
    assert "--no-encoder" in cli("replace", *files, "--glossary", write("g.tsv", "蓋\tlid"), status=1).stderr


def test_a_damaged_encoder_names_the_way_out(cli, write, tmp_path, monkeypatch):
    monkeypatch.setenv("PATENTMT_CACHE", str(tmp_path))
    write("encoder-minilm-6/manifest.json", '{"kind": "encoder", "version": 1}')
    files = "--source", write("in.ja", "蓋は赤い。"), "--nmt", write("out.en", "It is red.")
    assert "Delete" in cli("replace", *files, "--glossary", write("g.tsv", "蓋\tlid"), status=1).stderr


def test_terms_of_a_memory_too_large_to_load(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("patentmt.formats.xml.MAX_XML_BYTES", 10)
    with (tmp_path / "memory.tmx").open("wb") as file:
        write_tmx(file, zip(SOURCE, TARGET, strict=True))
    assert "逆止弁\tcheck valve\t1" in cli("terms", "--source", tmp_path / "memory.tmx", "--no-encoder").stdout


def test_a_bare_phrase_file_needs_the_source(cli, write, files):
    pairs = write("phrases.tsv", "逆止弁\tone-way valve")
    assert "two one-way valves" in cli("replace", *files, "--smt", pairs).stdout
    assert "--source" in cli("replace", *files[2:], "--smt", pairs, status=1).stderr


def test_phrases_of_another_text_are_refused(cli, write, files, root):
    assert (
        "another text"
        in cli("replace", "--nmt", write("short.en", "One."), "--smt", write("a.tsv", *ROWS), status=1).stderr
    )
    other = write("b.tsv", ROWS[0], "2\t蓋\tlid\t蓋は赤い。")
    assert "b.tsv: quotes another sentence" in cli("replace", *files, "--smt", other, status=1).stderr
    sentences = (root / "data/sample/test.ja").read_text(encoding="utf-8").split("\n")[:12]
    same_length = write("c.tsv", ROWS[0], *(f"{n}\t{line[0]}\tx\t{line}" for n, line in enumerate(sentences, 1)))
    weather = write("weather.en", *["It rained all day in town."] * 12)
    assert "another text" in cli("replace", "--nmt", weather, "--smt", same_length, status=1).stderr


def test_links_from_an_aligner_with_its_own_tokens(cli, write, files):
    arguments = *files, "--policy", "paper", "--smt", write("phrases.tsv", *ROWS)
    tokens = (
        *("--source-tokens", write("ja.tok", "図1を 参照する 。", "ポンプは 2つの 逆止弁 を備える。")),
        *("--nmt-tokens", write("en.tok", "see fig. 1 .", "the pump has two check valves .")),
    )
    result = cli("replace", *arguments, *tokens, "--links", write("a.links", "", "0-1 2-4 2-5 3-2"))
    assert result.stdout.endswith("The pump has two non-return valve.\n")
    scattered = cli("replace", *arguments, *tokens, "--links", write("b.links", "", "2-1 3-2 2-5"))
    assert scattered.stdout.split("\n")[:-1] == TARGET
    assert "c.links, line 2" in cli("replace", *arguments, "--links", write("c.links", "", "0-40"), status=1).stderr


def test_reviewed_edits_can_be_applied(cli, write, files, tmp_path):
    glossary = write("g.tsv", "ポンプ\tblower", "逆止弁\tflap", "図\tdrawing")
    log, report = tmp_path / "edits.jsonl", tmp_path / "report.tsv"
    result = cli("replace", *files, "--glossary", glossary, "--edits", log, "--report", report, "--diff")
    assert "The [-pump-]{+blower+} has two [-check valves-]{+flaps+}." in result.stderr
    edits = [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]
    assert edits[-1].pop("confidence") > 0.6
    assert edits[-1] == {
        "line": 2,
        "start": 17,
        "end": 29,
        "old": "check valves",
        "new": "flaps",
        "ja": "逆止弁",
        "kind": "glossary",
    }
    reviewed = write("reviewed.jsonl", json.dumps(edits[-1] | {"new": "flap valves"}))
    assert cli("replace", *files[2:4], "--apply", reviewed).stdout == "See FIG. 1.\nThe pump has two flap valves.\n"


@pytest.mark.parametrize(("after_source", "after_target"), [([""], []), ([], ["", " "])])
def test_blank_lines_at_the_end_of_a_file_change_nothing(cli, write, after_source, after_target):
    count = len(SOURCE + after_source)
    phrases = write("phrases.tsv", f"{ROWS[0]}\tlines", f"{ROWS[1]}\t{count}")
    files = "--source", write("in.ja", *SOURCE, *after_source), "--nmt", write("out.en", *TARGET, *after_target)
    lines = cli("replace", *files, "--smt", phrases, "--no-encoder").stdout.split("\n")[:-1]
    assert lines == ["See FIG. 1.", "The pump has two non-return valves.", *after_target]


def test_an_input_is_not_overwritten(cli, files):
    assert "named twice" in cli("replace", *files, "--edits", files[1], status=1).stderr
    assert files[1].read_text(encoding="utf-8").split("\n")[:-1] == SOURCE


def test_swapped_files_are_noticed(cli, files):
    assert "swapped" in cli("replace", "--source", files[3], "--nmt", files[1], status=1).stderr


def test_a_folder_of_drafts(cli, write, tmp_path):
    for name in ("一", "b c"):
        write(f"ja/{name}.txt", *SOURCE)
        write(f"en/{name}.txt", *TARGET)
    arguments = "--source", tmp_path / "ja", "--nmt", tmp_path / "en", "--no-encoder"
    cli("replace", *arguments, "--glossary", write("g.tsv", "ポンプ\tblower"), "-o", tmp_path / "out")
    assert [path.read_text().count("blower") for path in (tmp_path / "out").iterdir()] == [1, 1]


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx"])
def test_the_term_list_feeds_back_as_a_glossary(cli, write, tmp_path, suffix):
    source = write("in.ja", *["記憶部は歯車を有する。"] * 3)
    target = write("out.en", *["The storage unit has gears."] * 2, "The storage section has a gear.")
    arguments = "terms", "--source", source, "--target", target, "--no-encoder"
    assert "記憶部\tstorage unit\t2\t3\tstorage section (1)\n" in cli(*arguments).stdout
    cli(*arguments, "-o", tmp_path / f"terms.{suffix}")
    assert read_glossary(tmp_path / f"terms.{suffix}") == {"記憶部": "storage unit", "歯車": "gear"}


@pytest.mark.parametrize(("reference", "is_used"), [("disc spring", True), ("wavy spring", False)])
def test_tuning_follows_the_reference(cli, write, tmp_path, reference, is_used):
    sentence, english = "装置は皿ばね４を備える。", "The device includes a {} 4."
    rare = Phrase(1, "皿ばね", "disc spring", sentence, 3, 6, PhraseScores("table", 0.5, 0.5, 1))
    write_phrases(tmp_path / "phrases.tsv", [rare])
    arguments = (
        "--nmt",
        write("out.en", english.format("wavy spring")),
        "--smt",
        tmp_path / "phrases.tsv",
        "--no-encoder",
    )
    cli("tune", *arguments, "--reference", write("ref.en", english.format(reference)), "-o", tmp_path / "tuned.toml")
    assert (read_config(tmp_path / "tuned.toml").replace.count <= 1) == is_used
    assert cli("replace", *arguments, "--config", tmp_path / "tuned.toml").stdout == english.format(reference) + "\n"
