import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from patentmt.nmt.stored import source_text
from patentmt.nmt.vocabulary import END, Pieces
from patentmt.waitk.policies import PhraseAware, WaitK, english_phrase_open, japanese_phrase_open
from patentmt.waitk.prefixes import PrefixTokenizer, Spellings
from patentmt.waitk.transcript import Transcript

TEXT = ["the rotary drive shaft is then fixed to the gear.", "回転軸受は、軸受の回転ガイドに固定される。"] * 5
SPELLINGS = {language: Spellings(Pieces.learn(TEXT, 400, language)) for language in ("ja", "en")}


@given(
    st.lists(st.sampled_from(["the", "n", " ", "　", "回転", "軸", "受", "の", "ｶ", "ﾞ", "イド", "１", "▁", "髙", "."]))
)
@example([" the", "n", "  "])
def test_tokens_of_arriving_text_are_those_of_the_whole(chunks):
    for spellings in SPELLINGS.values():
        tokenizer = PrefixTokenizer(spellings)
        tokens = [token for chunk in chunks for token in tokenizer.feed(chunk)] + tokenizer.finish()
        assert tokens == spellings.vocabulary.encode(source_text("".join(chunks)))


def test_a_partial_word_waits_only_until_it_is_known():
    tokenizer, vocabulary = PrefixTokenizer(SPELLINGS["en"]), SPELLINGS["en"].vocabulary
    assert tokenizer.feed("the") == []  # it may become "then"
    assert tokenizer.feed(" ") == vocabulary.encode("the")


@pytest.mark.parametrize("prefix", ["the", "a rotary", "the drive shaft", "the rotating", "an end of", "a high-"])
def test_open_english_phrases(prefix):
    assert english_phrase_open(prefix)


@pytest.mark.parametrize("prefix", ["", "the shaft is", "the shaft,", "is fixed", "is fixed to", "a gear and"])
def test_closed_english_phrases(prefix):
    assert not english_phrase_open(prefix)


def test_japanese_phrases():
    assert all(map(japanese_phrase_open, ["回転", "回転軸の", "歯車は、この"]))
    assert not any(map(japanese_phrase_open, ["", "回転軸を", "固定される", "軸受、"]))


def delays(policy, source, length):
    transcript, unread = Transcript(policy), iter([*source, END])
    for token in range(300, 300 + length):
        while not transcript.may_write():
            transcript.read(next(unread))
        transcript.write(token)
    return transcript.delays


def test_wait_k_follows_the_formula():
    assert delays(WaitK(3), range(10, 16), 7) == [min(3 + j - 1, 6) for j in range(1, 8)]


def test_the_phrase_aware_policy_waits_out_a_phrase_and_catches_up():
    vocabulary = SPELLINGS["en"].vocabulary
    source = vocabulary.encode("the rotary drive shaft is then fixed to the gear")
    assert len(source) == 10
    assert delays(PhraseAware(1, vocabulary), source, 10) == [5, 5, 5, 5, 5, 6, 7, 8, 10, 10]
    assert delays(PhraseAware(1, vocabulary), source[3:4] * 20, 2) == [9, 10]


def test_repeats_are_known_before_they_are_written():
    transcript = Transcript(WaitK(1), [10])
    for token in 20, 21, 22, 20, 21:
        transcript.write(token)
    assert transcript.repeats() == {21, 22}


def test_ending_early_asks_for_more_source_and_a_loop_is_stopped():
    transcript = Transcript(WaitK(1))
    transcript.read(10)
    assert not transcript.write(END)
    assert not (transcript.done or transcript.may_write())
    transcript.read(END)
    while transcript.may_write():
        transcript.write(20)
    assert transcript.runaway
    assert len(transcript.written) == 6
