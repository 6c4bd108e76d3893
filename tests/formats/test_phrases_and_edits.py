import pytest
from hypothesis import given
from hypothesis import strategies as st

from patentmt.errors import PatentmtError
from patentmt.formats.edits import Edit, apply_edits, format_edit, read_edits
from patentmt.formats.lines import write_lines
from patentmt.formats.phrases import Phrase, PhraseScores, read_phrases, write_phrases

AROUND = st.text("\"'=,;| 　\u2028はを<&", max_size=8)
SCORES = PhraseScores("table", 0.5, 0.25, 3, {'the "big" one': 2.0}, {"軸受": {"bearing": 0.75}})


@given(AROUND, AROUND, st.sampled_from([SCORES, None]))
def test_phrases_survive_a_round_trip(tmp_path_factory, before, after, scores):
    path = tmp_path_factory.getbasetemp() / "phrases.tsv"
    phrase = Phrase(2, "軸受", "bearing", f"{before}軸受{after}", len(before), len(before) + 2, scores, 7)
    write_phrases(path, [phrase])
    assert read_phrases(path).rows == [phrase]


def test_format_1_opens_whole(write):
    path = write(
        "phrases.tsv",
        "line\tja\ten\tsource\tstart\tend\torigin\tprobability\tinverse\tcount\talternatives\tlexicon\tlines\tformat",
        "2\t軸受\tbearing\t前記軸受\t2\t4\ttable\t0.5\t0.25\t3\t"
        '{"the \\"big\\" one":2}\t{"軸受":{"bearing":0.75}}\t7\t1',
    )
    assert read_phrases(path).rows == [Phrase(2, "軸受", "bearing", "前記軸受", 2, 4, SCORES, 7)]


def test_two_bare_columns(write):
    assert read_phrases(write("phrases.tsv", "軸受\tbearing")).pairs == {"軸受": "bearing"}


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ("line\tja\ten\tsource", "x\t軸\tshaft\t軸だ", "line 2: line must be a number"),
        ("line\tja\ten\tsource", "1\t軸\tshaft\t蓋だ", "line 2: .*not in its source"),
        ("line\tja\ten\tsource\tformat", "1\t軸\tshaft\t軸だ\t2", "line 2: format version 2 is newer"),
        ("line\tja\ten", "1\t軸\tshaft", "line 1: .*'source'"),
    ],
)
def test_a_faulty_phrase_is_named(write, header, row, message):
    with pytest.raises(PatentmtError, match=f"phrases.tsv, {message}"):
        read_phrases(write("phrases.tsv", header, row))


PIECE = st.text('ab \u2028"\\𠮷', max_size=4)


@given(st.lists(st.tuples(PIECE, PIECE.filter(bool), PIECE), max_size=5), st.randoms())
def test_logged_edits_give_the_output_in_any_order(tmp_path_factory, pieces, random):
    line, expected, edits = "", "", []
    for kept, old, new in pieces:
        edits.append(Edit(1, len(line + kept), len(line + kept + old), old, new))
        line, expected = line + kept + old, expected + kept + new
    random.shuffle(edits)
    path = tmp_path_factory.getbasetemp() / "edits.jsonl"
    write_lines(path, map(format_edit, edits))
    assert apply_edits([line], read_edits(path)) == [expected]


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ([Edit(1, 0, 3, "cat", "dog")], "another text"),
        ([Edit(2, 0, 3, "The", "A")], "has 1 lines"),
        ([Edit(1, 0, 7, "The lid", "A cap"), Edit(1, 4, 7, "lid", "cap")], "overlap"),
    ],
)
def test_edits_that_do_not_fit_are_refused(edits, message):
    with pytest.raises(PatentmtError, match=message):
        apply_edits(["The lid"], edits)
