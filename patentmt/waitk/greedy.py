"""The choice of the next target token."""

from collections.abc import Sequence

import torch

from patentmt.nmt.network import Cache, Memory, Network
from patentmt.nmt.search import next_log_probabilities
from patentmt.nmt.vocabulary import RESERVED, SPACE, START, Vocabulary
from patentmt.waitk.transcript import Transcript

# In log-probability. What is written cannot be taken back, so a loop must not begin. A sure repeat still wins.
_REPEAT_COST = 2.0


class Greedy:
    def __init__(self, network: Network, target: Vocabulary) -> None:
        self.network = network
        # Digits and bytes repeat for reasons of their own.
        free = [number < len(RESERVED) or token.strip(SPACE).isdigit() for number, token in enumerate(target.tokens)]
        self._costs = _REPEAT_COST * ~torch.tensor(free, device=network.device)

    def choose(self, transcripts: Sequence[Transcript], memory: Memory, cache: Cache) -> list[int]:
        """The best next token of each, from the source that it has read. All have written equally many."""
        network, device = self.network, self.network.device
        last = torch.tensor([transcript.written[-1:] or [START] for transcript in transcripts], device=device)
        visible = torch.tensor([[len(transcript.source)] for transcript in transcripts], device=device)
        states = network.decode(last, memory, visible, cache)
        scores = next_log_probabilities(network, states, may_end=bool(transcripts[0].written))
        if repeats := [(row, token) for row, transcript in enumerate(transcripts) for token in transcript.repeats()]:
            rows, tokens = torch.tensor(repeats, device=device).T
            scores[rows, tokens] -= self._costs[tokens]
        return scores.argmax(1).tolist()
