"""Fine-tuning a Marian model: transformers runs it for our trainer, and the result is converted for CTranslate2."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import torch
from torch import Tensor
from transformers import MarianMTModel
from transformers.utils.logging import disable_progress_bar

from patentmt.errors import PatentmtError
from patentmt.nmt.batches import Pairs
from patentmt.nmt.data import Corpus
from patentmt.nmt.marian import MarianVocabulary, convert, copy_text_files, original_folder
from patentmt.nmt.network import Cache, Memory, Network, visible_mask
from patentmt.nmt.recipe import Start
from patentmt.nmt.settings import STRUCTURE, NmtSettings
from patentmt.nmt.stored import StoredModel
from patentmt.nmt.vocabulary import END, PAD

_FINE_TUNING_RATE = 0.02  # of the learning rate: post-norm layers bear far less than ours


class Renumbered:
    """A Marian vocabulary in which PAD and END have the numbers that the trainer expects."""

    def __init__(self, vocabulary: MarianVocabulary, marian_ids: list[int]) -> None:
        self._vocabulary = vocabulary
        self._own_ids = {marian: own for own, marian in enumerate(marian_ids)}

    def encode(self, line: str) -> list[int]:
        return [self._own_ids[token] for token in self._vocabulary.encode(line)]


class MarianNetwork(Network):
    marian_ids: Tensor

    def __init__(self, settings: NmtSettings, folder: Path) -> None:
        super().__init__(settings, 0, 0)
        disable_progress_bar()
        self.marian: Any = cast(Any, MarianMTModel).from_pretrained(folder, dtype=torch.float32)
        pad, end = self.marian.config.pad_token_id, self.marian.config.eos_token_id
        ids = [token for token in range(self.marian.config.vocab_size) if token not in (pad, end)]
        ids.insert(PAD, pad)
        ids.insert(END, end)
        self.register_buffer("marian_ids", torch.tensor(ids))

    def encode(self, source: Tensor, cache: Cache | None = None) -> Memory:
        return [self.marian.model.encoder(self.marian_ids[source], attention_mask=source != PAD).last_hidden_state]

    def decode(self, target: Tensor, memory: Memory, visible: Tensor, cache: Cache | None = None) -> Tensor:
        started = torch.nn.functional.pad(target[:, 1:], (1, 0), value=PAD)
        return self.marian.model.decoder(
            self.marian_ids[started],
            encoder_hidden_states=memory[0],
            encoder_attention_mask=visible_mask(memory, visible).squeeze(1),
            use_cache=False,
        ).last_hidden_state

    def logits(self, states: Tensor) -> Tensor:
        weight, bias = self.marian.lm_head.weight, self.marian.final_logits_bias[0]
        return torch.nn.functional.linear(states, weight[self.marian_ids], bias[self.marian_ids])


class MarianRecipe:
    def __init__(self, settings: NmtSettings, parent: StoredModel) -> None:
        if "history" in parent.manifest.counts:
            raise PatentmtError(
                f"it is itself fine-tuned, and keeps only 8-bit weights. Fine-tune {parent.settings.pretrained} "
                "on all your memories together.",
                parent.folder,
            )
        self._parent = parent
        self.settings = replace(
            settings,
            **{key: getattr(parent.settings, key) for key in ("pretrained", *STRUCTURE)},
            max_tokens=min(settings.max_tokens, parent.manifest.counts["positions"] - 1),
            optimizer="adam",  # as it was trained
            learning_rate=settings.learning_rate * _FINE_TUNING_RATE,
            sampled_softmax=0,
            compile=False,
        )

    @cached_property
    def _original(self) -> Path:
        return original_folder(str(self.settings.pretrained))

    def prepare(self, corpus: Corpus, work: StoredModel) -> None:
        """Its vocabulary is given, and it has no lexicon."""

    def start(self, work: StoredModel) -> Start:
        network = MarianNetwork(self.settings, self._original)
        ids = network.marian_ids.tolist()
        return Start(network, *(Renumbered(MarianVocabulary(self._parent, side), ids) for side in ("source", "target")))

    def save(self, network: Network, pairs: Pairs, work: StoredModel, folder: Path) -> dict[str, Any]:
        with TemporaryDirectory(prefix="patentmt-") as scratch:
            copy_text_files(self._original, Path(scratch))
            cast(MarianNetwork, network).marian.save_pretrained(scratch)
            return convert(Path(scratch), folder)
