"""From a parallel corpus to the nmt/ folder of a model."""

import shutil
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from patentmt.corpus.pairs import describe_dropped
from patentmt.nmt import devices
from patentmt.nmt.data import Corpus
from patentmt.nmt.fitting import choose_weights, fit
from patentmt.nmt.recipe import OwnRecipe, Recipe
from patentmt.nmt.settings import NmtSettings
from patentmt.nmt.stored import PART, VERSION, StoredModel
from patentmt.nmt.trainer import Trainer
from patentmt.progress import log
from patentmt.storage.manifest import MANIFEST, Manifest, stored_folder, write_manifest

CHECKPOINTS = "nmt-checkpoints"

# These change how fast a model is made, and not which model it is.
_HARDWARE = ("device", "compile")


def train(
    corpus: Corpus, dev: Corpus | None, model: Path, settings: NmtSettings, parent: StoredModel | None = None
) -> StoredModel | None:
    """Write `model`/nmt, going on from its checkpoints if they fit. With a `parent`, fine-tune that.

    Under torchrun, only the first process gets the model back.
    """
    recipe = _recipe(settings, parent)
    settings = recipe.settings
    if dev is None:
        corpus, dev = corpus.hold_out()
    inputs = {"training data": corpus.digest(), "dev data": dev.digest(), "parent": parent and parent.fingerprint}
    device = devices.choose_device(settings.device)
    with devices.process_group(device), devices.memory_advice():
        first = devices.rank() == 0
        if _changes(model / PART, PART, settings, inputs) == []:
            log.info("%s is already trained on this data with these settings.", model / PART)
            (model / PART / MANIFEST).touch()  # for Make
            return StoredModel.open(model / PART) if first else None
        if first:
            _prepare(recipe, corpus, model / CHECKPOINTS, inputs | {"process count": devices.process_count()})
        devices.wait_for_all()
        work = StoredModel.open(model / CHECKPOINTS, CHECKPOINTS)
        start = recipe.start(work)
        pairs, dropped = corpus.encode(start.source, start.target, settings)
        dev_pairs, _ = dev.encode(start.source, start.target, settings)
        trainer = Trainer(start.network.to(device), pairs)
        if first:
            _announce(trainer, dropped)
        record = fit(trainer, dev_pairs, work.folder)
        averaged, dev_loss = choose_weights(trainer, dev_pairs, work.folder, record)
        devices.wait_for_all()
    if not first:
        return None
    counts = {
        "inputs": inputs,
        "pairs": len(pairs),
        "dropped": dict(dropped),
        "updates": record.step,
        "target_tokens": record.tokens,
        "seconds": round(record.seconds, 1),
        "averaged": averaged,
        "dev_loss": dev_loss,
        "history": [asdict(validation) for validation in record.history],
    }
    with stored_folder(model / PART) as folder:
        counts = recipe.save(trainer.network, pairs, work, folder) | counts
        write_manifest(folder, Manifest(PART, VERSION, asdict(settings), counts))
    shutil.rmtree(work.folder)
    log.info("Dev loss %.3f, at %s target tokens a second.", dev_loss, f"{record.tokens / record.seconds:,.0f}")
    return StoredModel.open(model / PART)


def _recipe(settings: NmtSettings, parent: StoredModel | None) -> Recipe:
    if parent and parent.settings.pretrained:
        from patentmt.nmt.marian_tuning import MarianRecipe

        return MarianRecipe(settings, parent)
    return OwnRecipe(settings, parent)


def _changes(folder: Path, kind: str, settings: NmtSettings, inputs: dict[str, Any]) -> list[str] | None:
    """What differs between this training and the one that wrote `folder`; None if none did."""
    if not (folder / MANIFEST).exists():
        return None
    stored = StoredModel.open(folder, kind)
    before, now = asdict(stored.settings), asdict(settings)
    keys = [key for key in now if before[key] != now[key] and key not in _HARDWARE]
    return [f"nmt.{key} (from {before[key]} to {now[key]})" for key in keys] + [
        f"the {name}" for name in inputs if stored.manifest.counts.get("inputs", {}).get(name) != inputs[name]
    ]


def _prepare(recipe: Recipe, corpus: Corpus, folder: Path, inputs: dict[str, Any]) -> None:
    """Make `folder` the checkpoint folder of this very training."""
    settings = recipe.settings
    changes = _changes(folder, CHECKPOINTS, settings, inputs)
    if changes == []:
        return
    if changes:
        log.warning("starting anew, because of a change since the last checkpoint: %s.", ", ".join(changes))
    manifest = Manifest(CHECKPOINTS, VERSION, asdict(settings), {"inputs": inputs})
    with stored_folder(folder) as temporary:
        recipe.prepare(corpus, StoredModel(temporary, manifest))
        write_manifest(temporary, manifest)


def _announce(trainer: Trainer, dropped: Counter[str]) -> None:
    log.info(
        "Training %.1f million weights on %s pairs%s: %s updates on %s.",
        sum(parameter.numel() for parameter in trainer.network.parameters()) / 1e6,
        f"{len(trainer.pairs):,}",
        f" (left out, {describe_dropped(dropped)})" if dropped else "",
        f"{trainer.steps:,}",
        trainer.device.type.upper(),
    )
