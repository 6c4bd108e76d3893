import json
import logging
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from patentmt.errors import PatentmtError
from patentmt.jobs.config import read_config
from patentmt.nmt import fitting
from patentmt.nmt.checkpoints import average_weights, save_tensors
from patentmt.nmt.stored import WEIGHTS, StoredModel
from patentmt.nmt.trainer import Trainer
from patentmt.nmt.training import CHECKPOINTS, train
from patentmt.nmt.transformer import Transformer
from patentmt.nmt.translator import open_translator
from patentmt.storage.settings import format_settings
from patentmt.text import japanese


@pytest.fixture
def messages(caplog, monkeypatch):
    log = logging.getLogger("patentmt")
    monkeypatch.setattr(log, "handlers", [caplog.handler])
    monkeypatch.setattr(log, "propagate", False)
    caplog.set_level(logging.INFO, "patentmt")
    return caplog


@pytest.fixture
def interrupt(monkeypatch):
    def interrupt(at, *arguments):
        update = Trainer.update

        def failing(self, step, setbacks):
            if step == at:
                raise KeyboardInterrupt
            return update(self, step, setbacks)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Trainer, "update", failing)
            patch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
            train(*arguments)

    return interrupt


def accuracy(model, corpus):
    results = open_translator(model).translate(corpus.sources)
    return np.mean([result.text == wanted for result, wanted in zip(results, corpus.targets, strict=True)])


def assert_close(model, other):
    for name, array in model.arrays(WEIGHTS).items():
        np.testing.assert_allclose(array, other.arrays(WEIGHTS)[name], atol=2e-3, err_msg=name)


def test_the_transformer_learns(trained, toy):
    assert accuracy(trained, toy(50, 2)) >= 0.9


def test_the_lstm_learns_on_mecab_words(toy, tiny, tmp_path):
    train(toy(1000), None, tmp_path, replace(tiny, architecture="lstm", vocabulary="words", epochs=5))
    assert accuracy(tmp_path, toy(50, 2)) >= 0.8


@pytest.mark.parametrize("change", [{"sampled_softmax": 20}, {"architecture": "lstm", "optimizer": "adam"}])
def test_resuming_is_exact(change, toy, tiny, tmp_path, interrupt, messages):
    settings = replace(tiny, dropout=0.1, reading="multi-path", **change)
    whole = train(toy(150), None, tmp_path / "whole", settings)
    interrupt(9, toy(150), None, tmp_path, settings)
    assert not (tmp_path / "nmt").exists()
    resumed = train(toy(150), None, tmp_path, settings)
    assert "Resuming at update 9" in messages.text
    assert resumed.fingerprint == whole.fingerprint
    assert resumed.manifest.counts["history"] == whole.manifest.counts["history"]
    assert not (tmp_path / CHECKPOINTS).exists()


def test_changes_are_named_and_start_anew(toy, tiny, tmp_path, interrupt, messages):
    interrupt(2, toy(60), toy(5), tmp_path, tiny)
    train(toy(61), toy(5), tmp_path, replace(tiny, width=16))
    assert "nmt.width (from 32 to 16), the training data." in messages.text
    assert "Resuming" not in messages.text


def test_a_finished_model_is_kept_on_any_device(trained, toy, tiny, monkeypatch):
    monkeypatch.delattr(Trainer, "update")
    assert train(toy(1000), toy(30, 1), trained, replace(tiny, epochs=6, device="auto", compile=True))


def test_training_stops_when_the_dev_loss_rises(toy, tiny, tmp_path):
    other = toy(20, english=list("abcdefghijkl"))
    counts = train(toy(150), other, tmp_path, replace(tiny, epochs=50, patience=2, schedule="plateau")).manifest.counts
    losses = [validation["dev_loss"] for validation in counts["history"]]
    assert len(losses) < 50
    assert np.argmin(losses) == len(losses) - 3
    assert counts["dev_loss"] <= min(losses)


def test_checkpoints_are_averaged(tmp_path):
    paths = [tmp_path / f"{value}" for value in (1, 2, 6)]
    for path in paths:
        save_tensors(path, {"weight": torch.tensor([float(path.name)]), "ids": torch.tensor([7])})
    assert average_weights(paths) == {"weight": 3.0, "ids": 7}


def test_fine_tuning_learns_new_wording(trained, toy, tiny, tmp_path):
    memory = toy(300, 3)
    swap = str.maketrans({"軸": "歯", "受": "車", "歯": "軸", "車": "受"})
    memory = replace(memory, sources=[line.translate(swap) for line in memory.sources])
    tuned = train(memory, None, tmp_path, replace(tiny, width=64, epochs=8), StoredModel.open(trained / "nmt"))
    assert tuned.settings.width == 32
    assert open_translator(tmp_path).translate(["軸受、光源。"])[0].text == "gear, lamp."


def limit_memory(monkeypatch, sentences):
    encode = Transformer.encode

    def limited(self, source):
        if len(source) > sentences and self.training:
            raise torch.OutOfMemoryError
        return encode(self, source)

    monkeypatch.setattr(Transformer, "encode", limited)


def test_running_out_of_memory_splits_the_batch(toy, tiny, tmp_path, monkeypatch, messages):
    settings = replace(tiny, epochs=1, learning_rate=0.002)
    whole = train(toy(80), None, tmp_path / "whole", settings)
    limit_memory(monkeypatch, 8)
    assert_close(train(toy(80), None, tmp_path / "split", settings), whole)
    assert "out of GPU memory" in messages.text
    limit_memory(monkeypatch, 0)
    with pytest.raises(PatentmtError, match="even one sentence pair"):
        train(toy(80), None, tmp_path / "none", settings)


def test_two_processes_train_as_one_that_accumulates(toy, tiny, tmp_path, write):
    corpus, settings = toy(150), replace(tiny, learning_rate=0.002)
    files = ["--source", write("a.ja", *corpus.sources), "--target", write("a.en", *corpus.targets)]
    config = write("a.toml", *format_settings("nmt", settings))
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    command = ["-m", "patentmt", "nmt", "train", *files, "--config", config, "--model", tmp_path / "two"]
    subprocess.run([*torchrun, "--nproc-per-node=2", *command], check=True, timeout=600)
    one = train(corpus, None, tmp_path / "one", replace(settings, accumulate=2))
    assert_close(StoredModel.open(tmp_path / "two" / "nmt"), one)


def test_the_command_trains_on_a_memory_without_mecab(toy, tiny, tmp_path, write, cli, monkeypatch):
    monkeypatch.delattr(japanese, "_tagger")
    corpus = toy(40)
    pairs = [*zip(corpus.sources, corpus.targets, strict=True), ("軸受", "軸受"), ("歯車" * 300, "gear " * 300)]
    unit = '<tu><tuv xml:lang="ja"><seg>{}</seg></tuv><tuv xml:lang="en"><seg>{}</seg></tuv></tu>'
    write("a.tmx", '<tmx version="1.4"><header/><body>', *(unit.format(*pair) for pair in pairs), "</body></tmx>")
    model, config = tmp_path / "モデル 1", write("a.toml", *format_settings("nmt", tiny))
    (model / "smt").mkdir(parents=True)
    cli("nmt", "train", "--source", tmp_path / "a.tmx", "--model", model, "--config", config)
    assert sorted(path.name for path in model.iterdir()) == ["nmt", "nmt-loss.png", "smt"]
    assert (model / "nmt-loss.png").read_bytes().startswith(b"\x89PNG")
    assert json.loads((model / "nmt/manifest.json").read_text())["counts"]["dropped"]["longer than nmt.max_tokens"] == 1
    assert cli("nmt", "translate", "--model", model, "-", stdin="軸受。\n\n歯車。").stdout.count("\n") == 3


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        (["軸受", "歯車"], ["bearing"], "line counts differ"),
        (["bearing"], ["軸受"], "swapped"),
        ([], [], "empty"),
        (["軸受", ""], ["", "gear"], "no line has text on both sides"),
        (["軸受"], ["bearing"], "too few"),
    ],
)
def test_a_bad_corpus_gets_a_message(source, target, message, write, cli, tmp_path):
    files = "--source", write("a.ja", *source), "--target", write("a.en", *target)
    assert message in cli("nmt", "train", *files, "--model", tmp_path / "model", status=1).output


def test_the_check_runs_on_the_cpu(tiny, write, cli):
    config = write("a.toml", *format_settings("nmt", tiny))
    assert "The check passed" in cli("nmt", "check", "--cpu", "--config", config).stdout
    if not torch.cuda.is_available():
        assert "no GPU is usable" in cli("nmt", "check", status=1).output


def test_every_shipped_config_parses(root):
    configs = {path.stem: read_config(path) for path in (root / "pipelines").glob("*.toml")}
    assert configs["paper"].nmt.architecture == "lstm"
    assert list(configs["waitk-paper"].waitk.models(configs["waitk-paper"].nmt)) == ["full", "wait-3", "wait-5"]


def test_a_gpu_host_needs_no_japanese_or_english_tools(light_cli, toy, write, tmp_path):
    absent = "fugashi", "ipadic", "jamdict_data", "lemminflect", "Stemmer", "ctranslate2", "platformdirs", "scipy"
    source, target = write("a.ja", *toy(50).sources), write("a.en", *toy(50).targets)
    config = write("a.toml", "[nmt]", "epochs = 1", "width = 20", "encoder_layers = 1", "decoder_layers = 1")
    model = "--model", tmp_path / "model"
    light_cli("nmt", "train", "--source", source, "--target", target, "--config", config, *model, without=absent)
    assert light_cli("nmt", "translate", *model, write("b.ja", "歯車。"), without=absent).stdout.count("\n") == 1
