import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentmt.errors import PatentmtError
from patentmt.formats import table
from patentmt.formats.glossary import read_glossary
from patentmt.formats.table import read_table, write_table

TERMS = {"軸受": "ball bearing", "止め輪": "snap ring"}


@pytest.mark.parametrize(
    "rows",
    [
        ["軸受\tball bearing", "止め輪\tsnap ring"],
        ["ball bearing\t軸受", "snap ring\t止め輪"],
        ["ja,en", "軸受,ball bearing", '"止め輪","snap ring"'],
        ["English;Japanese", "ball bearing;軸受", "snap ring;止め輪"],
        ["sep=;", "軸受;ball bearing", "止め輪;snap ring"],
        ["用語集 2027", "", "日本語\t英語", " 軸受 \tball  bearing ", "\t", "止め輪\tsnap ring"],
        ["Terms of the motor case", "軸受\tball bearing", "止め輪\tsnap ring"],
        ["No.,備考,原文,訳文", "1,要確認,軸受,ball bearing", "2,,止め輪,snap ring"],
        ["1\t軸受\tball bearing\t名詞", "2\t止め輪\tsnap ring\t名詞", "3\t軸受\tball bearing\t名詞"],
        ["Terms of the motor case\t", "軸受\tball bearing", "止め輪\tsnap ring"],
        ["軸受\tball bearing\r止め輪\tsnap ring"],
        ["ja\ten\tnote", '軸受\tball bearing\t"two', 'lines"', '止め輪\tsnap ring\t2" wide'],
        ["# agreed with the client", "軸受\tball bearing", "止め輪\tsnap ring"],
    ],
)
def test_tables_as_people_lay_them_out(write, rows):
    assert read_glossary(write("glossary.csv", *rows)) == TERMS


def test_xlsx(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Client glossary"], [], ["en", "ja"], *([en, ja] for ja, en in TERMS.items())]:
        book.active.append(row)
    book.save(tmp_path / "terms.xlsx")
    assert read_glossary(tmp_path / "terms.xlsx") == TERMS


def test_a_term_that_looks_like_a_heading_is_a_term(write):
    terms = TERMS | {"英語": "English", "用語": "term"}
    assert read_glossary(str(write("glossary.tsv", *map("\t".join, terms.items())))) == terms


def test_a_workbook_past_a_limit_is_refused(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active.append(["軸受", "bearing"])
    book.active["XFD1"].number_format = "@"  # an empty cell, as formatting a whole row leaves
    book.save(path := tmp_path / "terms.xlsx")
    assert read_glossary(path) == {"軸受": "bearing"}
    book.active["XFD1"] = "stray"
    book.save(path)
    with pytest.raises(PatentmtError, match=r"line 1: .*256 columns"):
        read_glossary(path)
    monkeypatch.setattr(table, "MAX_SHEET_BYTES", 1000)
    with pytest.raises(PatentmtError, match="unpacks to more"):
        read_glossary(path)


def test_utx_leaves_out_forbidden_terms(write):
    rows = ["#UTX 1.20; lang: en/ja", "#src:en\ttgt:ja\tterm status", "journal\t軸受\tforbidden"]
    path = write("terms.utx", *rows, "ball bearing\t軸受\tapproved", "snap ring\t止め輪\t")
    assert read_glossary(path) == TERMS


def test_tbx_takes_the_preferred_term(write):
    path = write(
        "terms.tbx",
        '<martif><text><body><termEntry><langSet xml:lang="ja-JP"><tig><term>軸受</term></tig></langSet>',
        '<langSet xml:lang="en"><tig><term>journal</term></tig><tig><term>ball bearing</term>',
        '<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig></langSet></termEntry>',
        '<conceptEntry><langSec xml:lang="en"><termSec><term>snap ring</term></termSec></langSec>',
        '<langSec xml:lang="ja"><termSec><term>止め輪</term></termSec></langSec></conceptEntry></body></text></martif>',
    )
    assert read_glossary(path) == TERMS


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["軸受\tball bearing", "止め輪\t"], "line 2: '止め輪' has no English"),
        (["止め輪\t", "軸受\tball bearing"], "line 1: '止め輪' has no English"),
        (["センサ\tsensor", "センサー\tdetector"], "line 2: .*'sensor' on line 1"),
        (["軸受", "止め輪"], "a column of English"),
    ],
)
def test_a_faulty_row_is_named(write, rows, message):
    with pytest.raises(PatentmtError, match=f"terms.tsv.*{message}"):
        read_glossary(write("terms.tsv", *rows))


CELL = st.text("=+-@'\",; 軸a1", max_size=6).map(lambda text: text.strip() + "x")


@given(st.lists(st.tuples(CELL, CELL, CELL), min_size=1, max_size=3), st.sampled_from(["tsv", "csv", "xlsx"]))
def test_cells_survive_a_round_trip(tmp_path_factory, rows, suffix):
    path = tmp_path_factory.getbasetemp() / f"table.{suffix}"
    write_table(path, [("a", "b", "c"), *rows])
    assert [tuple(row.cells) for row in read_table(path)[1:]] == rows


def test_a_formula_stays_text(tmp_path):
    for suffix in ("csv", "xlsx"):
        write_table(tmp_path / f"terms.{suffix}", [("軸", "=1+1")])
    assert (tmp_path / "terms.csv").read_text(encoding="utf-8-sig") == "軸,'=1+1\n"
    assert openpyxl.load_workbook(tmp_path / "terms.xlsx").active["B1"].data_type == "s"
