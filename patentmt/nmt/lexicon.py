"""Each source token's likely translations, from the word aligner run on the NMT's own tokens."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from patentmt.align.counts import PairCounts
from patentmt.align.plain import link_numbers
from patentmt.corpus.tokens import starts_of
from patentmt.nmt.batches import Pairs
from patentmt.nmt.vocabulary import END

Lexicon = dict[str, NDArray[Any]]

_TRANSLATIONS = 32


def learn_lexicon(pairs: Pairs, source_size: int, target_size: int, earlier: Lexicon | None = None) -> Lexicon:
    """`translations` and `probabilities`, both (source tokens, 32) and best first, and `target_counts`.

    A lexicon from `earlier` training is mixed in, at equal weight.
    """
    source_counts = np.bincount(pairs.source.ids, minlength=source_size)
    target_counts = np.bincount(pairs.target.ids, minlength=target_size)
    counts = PairCounts()
    for sources, targets in _linked_tokens(pairs):
        counts.add(sources, targets, 1 / (source_counts[sources] + 1.0))
    if earlier:
        sources = np.repeat(np.arange(source_size), earlier["translations"].shape[1])
        counts.add(sources, earlier["translations"].ravel(), earlier["probabilities"].ravel())
        target_counts = target_counts + earlier["target_counts"]
    sources, targets, shares = counts.cells()
    order = np.lexsort((-shares, sources))
    ranks = np.arange(len(sources)) - np.searchsorted(sources, sources)
    best, ranks = order[ranks < _TRANSLATIONS], ranks[ranks < _TRANSLATIONS]
    translations = np.zeros((source_size, _TRANSLATIONS), np.int32)
    probabilities = np.zeros(translations.shape, np.float32)
    translations[sources[best], ranks] = targets[best]
    probabilities[sources[best], ranks] = shares[best] / (2 if earlier else 1)
    return {"translations": translations, "probabilities": probabilities, "target_counts": target_counts}


def _linked_tokens(pairs: Pairs) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The source and the target token of each link, in shards."""
    sides = pairs.source, pairs.target
    # The aligner takes no END, and a numbering without gaps.
    numbers = [(np.cumsum(np.bincount(side.ids[side.ids != END]) > 0) - 1)[side.ids[side.ids != END]] for side in sides]
    source_starts, target_starts = (starts_of(side.lengths - 1) for side in sides)
    first = 0
    for links in link_numbers(numbers[0], source_starts, numbers[1], target_starts):
        rows = first + links.pair_numbers()
        source = pairs.source.ids[pairs.source.starts[rows] + links.ja]
        target = pairs.target.ids[pairs.target.starts[rows] + links.en]
        yield source, target
        first += len(links)
