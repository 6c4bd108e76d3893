"""One of patentmt's Transformers, with its cache, as a model that transformers' `generate` can drive."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import GenerationMixin, PretrainedConfig, PreTrainedModel
from transformers.modeling_outputs import CausalLMOutput

from patentmt.nmt.build import load_network
from patentmt.nmt.network import Cache
from patentmt.nmt.search import as_tensor
from patentmt.nmt.stored import StoredModel, source_text
from patentmt.nmt.vocabulary import END, PAD, START


class Generator(PreTrainedModel, GenerationMixin):
    def __init__(self, model: StoredModel) -> None:
        super().__init__(PretrainedConfig(vocab_size=len(model.target), num_hidden_layers=1))
        self.stored, self.network = model, load_network(model, torch.device("cpu"))
        self.states: Cache = {}  # ours, in place of the one that `generate` hands around

    def _reorder_cache(self, unused: Any, rows: torch.Tensor) -> Any:
        self.states = {name: state[rows] for name, state in self.states.items()}
        return unused

    def prepare_inputs_for_generation(self, input_ids: torch.Tensor, **kwargs: Any) -> dict[str, Any]:
        return {"input_ids": input_ids[:, -1:], "memory": kwargs["memory"], "visible": kwargs["visible"]}

    def forward(self, input_ids: torch.Tensor, memory: torch.Tensor, visible: torch.Tensor, **_: Any) -> CausalLMOutput:
        states = self.network.decode(input_ids, list(memory.unbind(1)), visible, self.states)
        return CausalLMOutput(logits=self.network.logits(states))

    @torch.inference_mode()
    def translate(self, lines: Sequence[str], beam: int) -> list[str]:
        source = as_tensor([self.stored.source.encode(source_text(line)) for line in lines], self.device)
        self.states = {}
        output = self.generate(
            torch.full((len(lines), 1), START),
            memory=torch.stack(self.network.encode(source), 1),
            visible=(source != PAD).sum(1, keepdim=True),
            num_beams=beam,
            early_stopping=True,
            max_new_tokens=min(3 * source.shape[1] + 12, 256),  # as ours, so that a loop holds no batch up for longer
            eos_token_id=END,
            pad_token_id=PAD,
        )
        return [self.stored.target.decode(ids) for ids in output.tolist()]
