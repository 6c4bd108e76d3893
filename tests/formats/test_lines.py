import gzip
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentmt.errors import PatentmtError
from patentmt.formats import lines
from patentmt.formats.lines import iter_lines, iter_parallel, read_lines, read_parallel, write_lines
from patentmt.formats.links import format_links, parse_links

TEXT = ["前記軸受１２ａは回転軸１４を支持する。", "", "偏差|x|は5以下である。"]
LINE = st.text(st.characters(exclude_characters="\0\n\ufeff", exclude_categories=["Cs"]), max_size=30).filter(
    lambda line: not line.endswith("\r")
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
@pytest.mark.parametrize(("end", "last"), [("\n", "\n"), ("\r\n", "\r\n"), ("\n", ""), ("\r", "\r")])
def test_files_as_people_save_them(tmp_path, encoding, end, last):
    (tmp_path / "in.ja").write_bytes((end.join(TEXT) + last).encode(encoding))
    assert read_lines(tmp_path / "in.ja") == TEXT


@pytest.mark.parametrize("line", ["軸", "5 °C", "10² s", "café", "軸受\tbearing", "±5 µm", "蓋,lid", "Ω"])
def test_short_utf8_is_never_taken_for_another_encoding(write, line):
    assert read_lines(write("in.txt", line)) == [line]


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        *((line, "cp1252") for line in ("at 20°C", "5 µm ± 1", "the shaft’s end", "“90°”—a café", "3 × 10²")),
        *((line, encoding) for line in ("at 20℃", "5 μm", "a 軸受", "±1", "A層") for encoding in ("cp932", "euc_jp")),
        ("ｾﾝｻ,sensor", "cp932"),
    ],
)
def test_english_with_a_few_other_characters(tmp_path, line, encoding):
    text = ["The bearing supports the shaft."] * 20 + [line]
    (tmp_path / "in.en").write_bytes("\r\n".join(text).encode(encoding))
    assert read_lines(tmp_path / "in.en") == text


def test_damaged_japanese_is_not_taken_for_windows_english(tmp_path):
    (tmp_path / "in.txt").write_bytes(TEXT[0].encode("euc_jp")[1:] + b"\n")
    with pytest.raises(PatentmtError, match="Save it as UTF-8"):
        read_lines(tmp_path / "in.txt")


def test_blank_lines_at_the_end_of_one_file_do_not_count(write):
    assert read_parallel(write("a.ja", "軸"), write("b.en", "shaft", "", " ")) == [["軸"], ["shaft"]]
    assert list(iter_parallel(write("a.ja", "軸", ""), write("b.en", "shaft"))) == [("軸", "shaft")]
    with pytest.raises(PatentmtError, match="line counts differ"):
        read_parallel(write("a.ja", "軸", "", "弁"), write("b.en", "shaft"))


@given(st.lists(LINE, max_size=5), st.sampled_from(["txt", "gz", "xz"]))
def test_lines_survive_a_round_trip(tmp_path_factory, text, suffix):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{suffix}"
    write_lines(path, text)
    assert read_lines(path) == text


def test_no_other_character_ends_a_line_in_a_file_with_lf(write):
    line = "a\rb\u2028c\x85d\x0ce"
    assert read_lines(write("in.en", line)) == [line]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932"])
def test_a_character_may_straddle_two_chunks(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(lines, "_CHUNK_BYTES", 257)
    (tmp_path / "in.ja").write_bytes("\r\n".join(TEXT * 50).encode(encoding))
    assert read_lines(tmp_path / "in.ja") == TEXT * 50


def test_faults_name_the_file_and_line(write, tmp_path):
    with pytest.raises(PatentmtError, match=r"in.ja, line 2: .*NUL"):
        read_lines(write("in.ja", "軸受", "回転\0軸"))
    with pytest.raises(PatentmtError, match=r"long.ja, line 2: .*100,000"):
        read_lines(write("long.ja", "軸受", "軸" * 100_001))
    with pytest.raises(PatentmtError, match=r"absent.ja: cannot be read"):
        read_lines(tmp_path / "absent.ja")
    with pytest.raises(PatentmtError, match=r"a.ja has 3, .*b.en has 1"):
        read_parallel(write("a.ja", *TEXT), write("b.en", "One line."))


def test_only_a_file_that_is_held_in_memory_has_a_limit_on_its_size(write, monkeypatch):
    monkeypatch.setattr(lines, "MAX_FILE_LINES", 2)
    path = write("in.ja", *TEXT)
    assert list(iter_lines(path)) == TEXT
    with pytest.raises(PatentmtError, match=r"in.ja: .* 2 lines"):
        read_lines(path)
    with pytest.raises(PatentmtError, match=r"in.ja: .* 10 characters"):
        read_lines(path, max_characters=10)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("xz", lzma)])
def test_an_archive_that_was_cut_short_is_refused(tmp_path, suffix, module):
    (tmp_path / f"in.{suffix}").write_bytes(module.compress("\n".join(TEXT).encode())[:-9])
    with pytest.raises(PatentmtError, match="cut short"):
        read_lines(tmp_path / f"in.{suffix}")


@given(st.sets(st.tuples(st.integers(0, 999), st.integers(0, 999))))
def test_links_survive_a_round_trip(links):
    assert parse_links(format_links(links)) == sorted(links)


def test_a_faulty_link_is_named():
    with pytest.raises(PatentmtError, match=r"out\.links, line 3: '1:2'"):
        parse_links("0-0 1:2", "out.links", 3)
