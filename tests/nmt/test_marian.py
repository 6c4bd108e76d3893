import runpy
import shutil
from dataclasses import replace

import huggingface_hub
import pytest
import torch

from patentmt.errors import PatentmtError
from patentmt.nmt import marian
from patentmt.nmt.marian_tuning import MarianRecipe
from patentmt.nmt.settings import SearchSettings
from patentmt.nmt.trainer import Trainer
from patentmt.nmt.training import train
from patentmt.nmt.translator import find_model, open_translator


@pytest.fixture(scope="module")
def pretrained(root, toy, tmp_path_factory):
    """A Marian model that transformers itself has trained on the toy task: its folder, model and tokenizer."""
    folder, corpus = tmp_path_factory.mktemp("marian"), toy(1000)
    new_marian = runpy.run_path(str(root / "benchmarks/nmt_marian.py"))["new_marian"]
    model, tokenizer = new_marian(folder, corpus.sources + corpus.targets, 120, 32, 1, positions=64)
    pairs = tokenizer(corpus.sources, text_target=corpus.targets, padding=True, return_tensors="pt")
    optimizer = torch.optim.Adam(model.parameters(), betas=(0.9, 0.98))
    for step, rows in enumerate(torch.randint(1000, (200, 24))):
        optimizer.param_groups[0]["lr"] = 0.01 * min(1, (200 - step) / 100)
        optimizer.zero_grad()
        batch = {name: tensor[rows] for name, tensor in pairs.items()}
        batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
        model(**batch).loss.backward()
        optimizer.step()
    model.save_pretrained(folder)
    return folder, model.eval(), tokenizer


def test_it_translates_as_transformers_does(pretrained, toy):
    folder, model, tokenizer = pretrained
    lines = toy(30, 7).sources
    generated = model.generate(**tokenizer(lines, padding=True, return_tensors="pt"), num_beams=1, max_new_tokens=40)
    expected = tokenizer.batch_decode(generated, skip_special_tokens=True)
    results = open_translator(folder, SearchSettings(beam=1)).translate(lines)
    assert len(set(expected)) > 10
    differing = [(result.text, text) for result, text in zip(results, expected, strict=True) if result.text != text]
    assert len(differing) <= 3, differing  # 8-bit weights tip a close choice


def test_it_scores_as_transformers_does(pretrained, toy):
    folder, model, tokenizer = pretrained
    corpus = toy(10, 8)
    expected = []
    for source, target in zip(corpus.sources, corpus.targets, strict=True):
        batch = tokenizer([source], text_target=[target], return_tensors="pt")
        expected.append(-model(**batch).loss.item() * batch["labels"].numel())
    assert model.get_input_embeddings().weight[tokenizer.pad_token_id].norm() > 0.1  # the decoder's first input
    assert open_translator(folder).score(corpus.sources, corpus.targets) == pytest.approx(expected, rel=0.1, abs=0.2)


def test_pickled_weights_give_the_same_model(pretrained, toy, tmp_path):
    shutil.copytree(pretrained[0], tmp_path / "copy", ignore=shutil.ignore_patterns("*.safetensors"))
    torch.save(pretrained[1].state_dict(), tmp_path / "copy/pytorch_model.bin")
    lines = toy(10, 7).sources
    assert open_translator(tmp_path / "copy").translate(lines) == open_translator(pretrained[0]).translate(lines)


def test_it_is_converted_and_run_without_the_training_libraries(pretrained, light_cli, write, tmp_path, monkeypatch):
    expected = open_translator(pretrained[0]).translate(["歯車、基板。"])[0].text
    monkeypatch.setenv("PATENTMT_CACHE", str(tmp_path / "cache"))
    assert (
        light_cli("nmt", "translate", "--model", pretrained[0], write("a.ja", "歯車、基板。")).stdout == expected + "\n"
    )


def test_a_hub_model_is_fetched_once_and_can_stand_for_training(pretrained, monkeypatch, cli, write, tmp_path):
    calls = []
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda name, **_: calls.append(name) or pretrained[0])
    source = write("a.ja", "歯車。")
    by_name = cli("nmt", "translate", "--model", "owner/name", source).stdout
    cli(
        "nmt", "train", "--model", tmp_path / "model", "--config", write("a.toml", "[nmt]", 'pretrained = "owner/name"')
    )
    assert cli("nmt", "translate", "--model", tmp_path / "model", source).stdout == by_name
    assert calls == ["owner/name"]
    assert open_translator(tmp_path / "model").fingerprint == open_translator(pretrained[0]).fingerprint


def test_fine_tuning_teaches_it_new_wording(pretrained, toy, tiny, tmp_path):
    folder, model, tokenizer = pretrained
    parent, memory = find_model(folder), toy(400, 3, english=["pipe"] * 12)
    start = MarianRecipe(tiny, parent).start(None)
    pairs, _ = memory.encode(start.source, start.target, tiny)
    batch = tokenizer(memory.sources, text_target=memory.targets, padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    assert Trainer(start.network, pairs).validate(pairs) == pytest.approx(model(**batch).loss.item(), rel=1e-4)

    tuned = train(memory, None, tmp_path, replace(tiny, learning_rate=0.2), parent)
    assert open_translator(tmp_path).translate(["軸受、歯車。"])[0].text.startswith("pipe")
    assert tuned.fingerprint != parent.fingerprint
    with pytest.raises(PatentmtError, match="itself fine-tuned"):
        train(memory, None, tmp_path / "again", tiny, tuned)


def test_a_failed_download_gets_a_message(monkeypatch):
    def refuse(name, **_):
        raise ConnectionError("no route")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)
    with pytest.raises(PatentmtError, match=f"{marian.DEFAULT_MODEL}: .*no route"):
        open_translator(None)


def test_damaged_weights_get_a_message(pretrained, tmp_path):
    shutil.copytree(pretrained[0], tmp_path / "copy")
    (tmp_path / "copy/model.safetensors").write_bytes(b"version https://git-lfs")
    with pytest.raises(PatentmtError, match="cannot be converted"):
        open_translator(tmp_path / "copy")


def test_text_beyond_the_position_table_and_the_vocabulary_is_flagged(pretrained):
    long, odd = open_translator(pretrained[0]).translate(["軸受、歯車、基板、" * 40, "歯車、髙。"])
    assert long.split
    assert odd.unknown == "髙"


def test_values_survive_normalization():
    assert marian.spell_out("10² 10⁻³ 1½ ①5") == "10^2 10^-3 1 ½ (①)5"
