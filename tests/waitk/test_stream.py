import pytest
import torch

from patentmt.nmt.vocabulary import END
from patentmt.waitk.batch import decode
from patentmt.waitk.stream import SentenceStream, stream


def streamed(model, policy, line):
    sentence = SentenceStream(model, policy)
    text = "".join(piece for character in line for piece in sentence.feed(character)) + "".join(sentence.finish())
    return text, sentence.transcript


@pytest.mark.parametrize(("k", "phrase_aware"), [(1, False), (3, False), (2, True)])
def test_streaming_equals_batch_decoding(model, lines, k, phrase_aware):
    policy = model.policy(k, phrase_aware=phrase_aware)
    for line, batched in zip(lines, model.translate(lines, policy), strict=True):
        text, transcript = streamed(model, policy, line)
        assert (text, transcript.written, transcript.delays) == (model.text(batched), batched.written, batched.delays)


def test_it_has_learned_to_translate_while_reading(model, lines, toy):
    transcripts = model.translate(lines, model.policy(3))
    wanted = toy(12, 1)[model.settings.target_language]
    assert sum(model.text(transcript) == line for transcript, line in zip(transcripts, wanted, strict=True)) >= 8
    longest = max(transcripts, key=lambda transcript: len(transcript.source))
    assert longest.delays[:4] == [3, 4, 5, 6]


def test_unread_tokens_change_nothing_already_written(model, lines):
    sources = [model.stored.source.encode(line) for line in lines]
    source = max(sources, key=len)
    changed = [source[:read] + other for read, other in zip(range(2, len(source)), sources, strict=False)]
    whole, *others = decode(model.greedy, [source, *changed], model.policy(2))
    assert any(other.written != whole.written for other in others)
    for read, other in enumerate(others, 2):
        early = sum(delay <= read for delay in whole.delays)
        assert early
        assert other.written[:early] == whole.written[:early]


@torch.no_grad()
def test_training_hides_the_unread_source(model):
    source, target = torch.tensor([[270, 271, 272, 273, END], [270, 271, 272, 269, 268]]), torch.tensor([[270] * 4] * 2)
    first, second = model.network(source, target, torch.tensor([[2, 3, 4, 5]] * 2))
    assert torch.allclose(first[:2], second[:2], atol=1e-6)
    assert not torch.allclose(first[2], second[2], atol=1e-3)


def test_each_source_token_costs_one_encoder_step(model, lines, monkeypatch):
    shapes = []
    encode = model.network.encode
    monkeypatch.setattr(model.network, "encode", lambda s, cache: shapes.append(s.shape) or encode(s, cache))
    _, transcript = streamed(model, model.policy(2), max(lines, key=len))
    assert shapes == [(1, 1)] * len(transcript.source)


def test_output_comes_before_the_input_ends(model, lines):
    characters = iter(max(lines, key=len))
    next(stream(model, model.policy(1), characters))
    assert len(list(characters)) > len(max(lines, key=len)) / 2


def test_sentences_and_lines_end_wherever_the_chunks_do(model, lines):
    policy = model.policy(3)
    first, second = (model.text(transcript) for transcript in model.translate(lines[:2], policy))
    source_gap, target_gap = (" ", "") if model.settings.source_language == "en" else ("", " ")
    text = f"{lines[0]}{source_gap}{lines[1]}\r\n\n{lines[0]}"
    for chunks in [text], list(text), [text[:5], "", text[5:]]:
        assert "".join(stream(model, policy, chunks)) == f"{first}{target_gap}{second}\n\n{first}\n"


def test_an_endless_sentence_is_translated_in_stretches(model, lines, monkeypatch):
    sizes = []
    decoder = model.network.decode
    monkeypatch.setattr(model.network, "decode", lambda t, m, *a: sizes.append(m[0].shape[-2]) or decoder(t, m, *a))
    assert "".join(stream(model, model.policy(250), ["x1 " * 100])).endswith("\n")
    assert model.settings.max_tokens <= max(sizes) < model.settings.max_tokens + 10
