import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentmt.phrases.extract import extract_phrases
from patentmt.phrases.terms import find_terms


def texts(line, pattern="terms"):
    return [phrase.text for phrase in next(extract_phrases([line], pattern))]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("前記第１軸受１２ａ", ["軸受"]),
        ("該基板と当該電極と上記端子", ["基板", "電極", "端子"]),
        ("複数の突起と一対の端子と２つの孔と各歯車", ["突起", "端子", "孔", "歯車"]),
        ("回転する円板を回転駆動する", ["円板"]),
        ("回転可能な歯車を電気的に接続する", ["歯車"]),
        ("折り曲げ部の送り量", ["折り曲げ部", "送り量"]),
        ("前記内歯車と容器内の気体", ["内歯車", "容器", "気体"]),
        ("厚さ５ｍｍの３次元画像と二次電池", ["厚さ", "３次元画像", "二次電池"]),
        ("【請求項１】図３に示すＣＰＵ１０", ["ＣＰＵ"]),
        ("ＰＣ２０はＬｘを求める", ["ＰＣ"]),
        ("\u3000ball bearing部材", ["ball bearing部材"]),
        ("その後前記載置台は夫々アミノ基を持つ", ["載置台", "アミノ基"]),
        ("", []),
    ],
)
def test_terms(line, expected):
    assert texts(line) == expected


def test_a_term_knows_its_signs_and_ordinal():
    (term,) = find_terms("第２の電極２５Ａ、２５Ｂ")
    assert (term.text, term.signs, term.ordinal) == ("電極", ("25A", "25B"), 2)


def test_the_papers_pattern_takes_everything_but_a_single_noun():
    assert texts("前記軸受１２ａは軸を支える部材である。", "paper") == ["前記軸受１２ａ", "支える部材"]


def test_entropy_finds_what_has_many_neighbours():
    lines = ["油圧制御装置を使う。", "この油圧制御装置は速い。", "車の油圧制御装置が鳴る。", "温度計測を行う。"]
    found = [[phrase.text for phrase in phrases] for phrases in extract_phrases(lines, "entropy")]
    assert found == [["油圧制御装置"]] * 3 + [[]]


@given(
    st.lists(
        st.sampled_from(
            [
                "前記",
                "該",
                "第１",
                "の",
                "軸受",
                "内",
                "１２ａ",
                "（",
                "）",
                "、",
                "～",
                "する",
                "送り",
                "ｾﾝｻ",
                "本",
                "５",
                "ｍｍ",
                "側",
                "-",
                "A",
                "\u3000",
            ]
        )
    ),
    st.sampled_from(["terms", "paper", "entropy"]),
)
def test_phrases_are_ordered_slices_of_the_line(pieces, pattern):
    line, end = "".join(pieces), 0
    for phrase in next(extract_phrases([line], pattern)):
        assert end <= phrase.start < phrase.end and line[phrase.start : phrase.end] == phrase.text
        end = phrase.end


def test_the_command(cli):
    assert cli("extract", "-", stdin="\n前記第１軸受１２ａ\n").stdout == "line\tja\tstart\tend\n2\t軸受\t4\t6\n"
