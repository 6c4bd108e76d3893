"""Greedy wait-k decoding of many sentences at once, with the result that streaming would give."""

from collections.abc import Sequence

import numpy as np
import torch

from patentmt.nmt.batches import cut_batches
from patentmt.nmt.network import Cache
from patentmt.nmt.search import as_tensor
from patentmt.nmt.vocabulary import END
from patentmt.progress import progress
from patentmt.waitk.greedy import Greedy
from patentmt.waitk.policies import Policy
from patentmt.waitk.transcript import Transcript

_BATCH_TOKENS = 4096


def decode(greedy: Greedy, sources: Sequence[list[int]], policy: Policy) -> list[Transcript]:
    transcripts = [Transcript(policy) for _ in sources]
    order = sorted((row for row, ids in enumerate(sources) if ids), key=lambda row: (len(sources[row]), sources[row]))
    lengths = np.array([len(ids) + 1 for ids in sources], np.int64)
    with progress("Translating", len(order)) as advance:
        for rows in cut_batches(np.array(order, np.int64), lengths, _BATCH_TOKENS):
            _decode_batch(greedy, [sources[row] for row in rows], [transcripts[row] for row in rows])
            advance(len(rows))
    return transcripts


@torch.inference_mode()
def _decode_batch(greedy: Greedy, sources: list[list[int]], transcripts: list[Transcript]) -> None:
    memory = greedy.network.encode(as_tensor(sources, greedy.network.device))
    unread = [iter([*ids, END]) for ids in sources]
    rows = list(range(len(sources)))
    cache: Cache = {}
    while rows:
        # One more token for each row. A row that asks for more source tries again from the same state.
        advanced: list[int] = []
        parts: list[Cache] = []
        while rows:
            for row in rows:
                while not transcripts[row].may_write():
                    transcripts[row].read(next(unread[row]))
            after = cache.copy()
            tokens = greedy.choose([transcripts[row] for row in rows], [part[rows] for part in memory], after)
            wrote = [transcripts[row].write(token) for row, token in zip(rows, tokens, strict=True)]
            going_on = [place for place, row in enumerate(rows) if not transcripts[row].done]
            moved, again = ([place for place in going_on if wrote[place] == wanted] for wanted in (True, False))
            advanced += [rows[place] for place in moved]
            parts.append({name: state[moved] for name, state in after.items()})
            rows, cache = [rows[place] for place in again], {name: state[again] for name, state in cache.items()}
        rows, cache = advanced, {name: torch.cat([part[name] for part in parts]) for name in parts[0]}
