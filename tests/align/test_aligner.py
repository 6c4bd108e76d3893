from itertools import islice
from typing import get_args

import numpy as np
import pytest

from patentmt.align import training
from patentmt.align.model import Aligner
from patentmt.align.plain import link_numbers
from patentmt.align.settings import AlignSettings, Symmetrization
from patentmt.corpus.tokens import TokenCorpus
from patentmt.errors import PatentmtError
from patentmt.formats.lines import iter_parallel, read_lines
from patentmt.formats.links import read_links
from patentmt.text.english import tokenize
from patentmt.text.japanese import analyze


def pair(ja, en):
    return analyze(ja), tokenize(en)


def linked(aligner, ja, en):
    morphemes, words = pair(ja, en)
    return {(morphemes[i].text, words[j].text) for i, j in aligner.links([(morphemes, words)])[0]}


@pytest.fixture(scope="module")
def lines(root):
    return list(islice(iter_parallel(root / "data/sample/train.ja.xz", root / "data/sample/train.en.xz"), 300))


@pytest.fixture(scope="module")
def pairs(lines):
    return [pair(*line) for line in lines]


@pytest.fixture(scope="module")
def aligner(pairs):
    return Aligner.train(pairs)


def test_word_pairs_are_learned_from_the_corpus_alone():
    rng = np.random.default_rng(0)
    source = np.array([rng.permutation(60)[:6] for _ in range(400)])
    starts = np.arange(0, source.size + 1, 6)
    shards = link_numbers(2 * source.ravel(), starts, 3 * source[:, ::-1].ravel(), starts)  # with unused numbers
    assert [links for shard in shards for links in shard] == [[(n, 5 - n) for n in range(6)]] * 400


@pytest.mark.parametrize(
    ("ja", "en", "expected"),
    [
        ("ＸＹＺと４７１", "471 and xyz", {("XYZ", "xyz"), ("471", "471")}),
        ("２つの第３弁", "two third valves", {("2", "two"), ("3", "third")}),
        ("京都の象", "an elephant in Kyōto", {("京都", "Kyōto"), ("象", "elephant")}),
        ("グラフェノイドを噛む", "bite the graphenoid", {("グラフェノイド", "graphenoid"), ("噛む", "bite")}),
    ],
)
def test_unseen_words_are_linked_by_spelling_reading_and_dictionary(aligner, ja, en, expected):
    assert expected <= linked(aligner, ja, en)


def test_a_single_pair_or_none_is_enough_to_train_on():
    ja, en = "軸受が回転軸を支持する。", "The bearing supports the rotary shaft."
    for corpus in [], [pair(ja, en)]:
        links = linked(Aligner.train(corpus), ja, en)
        assert {("軸受", "bearing"), ("軸", "shaft"), ("支持", "supports")} <= links
        assert ("軸受", "shaft") not in links


def test_posteriors_are_probabilities_that_agree_with_the_links(aligner, pairs):
    batch = [*pairs[:20], pair("", "a"), pair("軸", ""), pair("", "")]
    for (morphemes, words), matrix, links in zip(batch, aligner.posteriors(batch), aligner.links(batch), strict=True):
        assert (matrix.shape, matrix.dtype) == ((len(morphemes), len(words)), np.float32)
        assert ((matrix >= 0) & (matrix <= 1)).all()
        assert set(map(tuple, np.argwhere(matrix > aligner.settings.threshold).tolist())) <= set(links)
    assert aligner.posteriors([]) == []


def test_a_long_claim_is_linked_to_its_end(aligner):
    ja, en = "".join(f"軸{n}と、" for n in range(300)), "".join(f"a shaft {n}, " for n in range(300))
    morphemes, words = pair(ja + "象", en + "an elephant")
    (links,) = aligner.links([(morphemes, words)])
    assert (len(morphemes) - 1, len(words) - 1) in links
    assert sum(morphemes[i].text == words[j].text and words[j].text.isdigit() for i, j in links) == 300


def test_a_sentence_over_the_limit_is_refused(aligner):
    with pytest.raises(PatentmtError, match="limit of 5,000"):
        aligner.links([pair("軸", "a " * 5001)])


def test_links_depend_on_neither_threads_nor_batch(pairs, monkeypatch):
    monkeypatch.setattr(training, "_SHARD_TOKENS", 500)
    results = []
    for threads in "1", "4":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        aligner, shards = Aligner.train_and_link(TokenCorpus.of(pairs), AlignSettings())
        results.append(([links for shard in shards for links in shard], aligner.parameters.lexicon.values.tobytes()))
    assert results[0] == results[1]
    assert aligner.links(pairs[::-7]) == results[0][0][::-7]


def test_symmetrizations_lie_between_intersection_and_union(aligner, pairs):
    found = {}
    for method in get_args(Symmetrization):
        variant = Aligner(AlignSettings(symmetrization=method), aligner.words, aligner.parameters)
        found[method] = {(n, *link) for n, links in enumerate(variant.links(pairs)) for link in links}
    assert found["intersection"] == found["forward"] & found["reverse"]
    assert found["intersection"] < found["grow-diag"] <= found["grow-diag-final-and"] <= found["union"]
    assert len({(n, en) for n, _, en in found["forward"]}) == len(found["forward"])


def test_a_saved_model_gives_its_training_pairs_the_same_links(cli, write, lines, tmp_path):
    rows = [*lines[:80], ("", ""), ("軸", ""), ("偏差|x|は5以下", "deviation |x| <= 5")]
    source, target = write("a.ja", *(ja for ja, _ in rows)), write("a.en", *(en for _, en in rows))
    cli("align", "--source", source, "--target", target, "--model", tmp_path / "m", "-o", tmp_path / "trained")
    (tmp_path / "m").rename(tmp_path / "模型 1")
    cli("realign", "--model", tmp_path / "模型 1", "--source", source, "--nmt", target, "-o", tmp_path / "again")
    assert read_lines(tmp_path / "again") == read_lines(tmp_path / "trained")
    links = read_links(tmp_path / "again")
    assert [bool(row) for row in links[79:]] == [True, False, False, True]


def test_tokenized_text_is_split_at_ascii_spaces_only(cli, write):
    source, target = write("a.ja", "　  ball\u00a0x 軸受 12"), write("a.en", "bearing 12 ball\u00a0x")
    assert {"1-2", "2-0", "3-1"} <= set(
        cli("align", "--source", source, "--target", target, "--tokenized").stdout.split()
    )


def test_wrong_calls_are_explained(cli, write, tmp_path):
    assert "either" in cli("align", status=2).stderr
    source, target = write("a.ja", "軸", "軸"), write("a.en", "a", "a " * 5001)
    assert "a.en, line 2" in cli("align", "--source", source, "--target", target, status=1).stderr
    assert (
        "no finished aligner"
        in cli("realign", "--model", tmp_path, "--source", source, "--nmt", target, status=1).stderr
    )
