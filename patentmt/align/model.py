"""The word aligner: train it, store it, and apply it to new sentence pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from patentmt.align.decoding import decode_links, decode_posteriors
from patentmt.align.hmm import Hmm
from patentmt.align.links import Links
from patentmt.align.settings import AlignSettings
from patentmt.align.training import Parameters, train
from patentmt.align.words import count_words, encode, endings
from patentmt.corpus.arrays import Rows, Strings, load_arrays, save_arrays
from patentmt.corpus.tokens import Pair, TokenCorpus
from patentmt.formats.links import Link
from patentmt.storage.manifest import Manifest, read_manifest, write_manifest
from patentmt.storage.settings import parse_settings

PART = "align"
KIND, VERSION = "aligner", 1


def read_settings(model: Path) -> AlignSettings:
    return parse_settings(AlignSettings, read_manifest(model / PART, KIND, VERSION).settings, model / PART)


@dataclass(frozen=True)
class Aligner:
    settings: AlignSettings
    words: Strings  # "j" and a Japanese base form, or "e" and an English stem; most frequent first
    parameters: Parameters

    @classmethod
    def train(cls, pairs: Sequence[Pair], settings: AlignSettings | None = None) -> "Aligner":
        return cls.train_and_link(TokenCorpus.of(pairs), settings or AlignSettings())[0]

    @classmethod
    def train_and_link(cls, corpus: TokenCorpus, settings: AlignSettings) -> tuple["Aligner", Iterator[Links]]:
        """The links of the corpus are worked out as they are asked for."""
        corpus.check_lengths()
        counted = count_words(corpus)
        words = Strings.of(counted.words)
        sides = encode(corpus, words, settings.dictionary)
        parameters = train(sides, counted.frequencies, settings)
        links = decode_links(parameters.hmm(sides), endings(corpus.ja.entries), settings)
        return cls(settings, words, parameters), links

    @classmethod
    def load(cls, model: Path) -> "Aligner":
        settings, folder = read_settings(model), model / PART
        arrays = load_arrays(folder, "hmm", "frequencies", "unlinked", "jumps")
        parameters = Parameters(Rows.load(folder, "lexicon"), *arrays)
        return cls(settings, Strings.load(folder, "words"), parameters)

    def save(self, folder: Path) -> None:
        """Fill the empty folder that is to become a model's `align` part."""
        known = self.parameters
        self.words.save(folder, "words")
        known.lexicon.save(folder, "lexicon")
        save_arrays(folder, "hmm", frequencies=known.frequencies, unlinked=known.unlinked, jumps=known.jumps)
        counts = {"words": len(self.words), "word_pairs": len(known.lexicon.values)}
        write_manifest(folder, Manifest(KIND, VERSION, asdict(self.settings), counts))

    def _hmm(self, corpus: TokenCorpus) -> Hmm:
        corpus.check_lengths()
        return self.parameters.hmm(encode(corpus, self.words, self.settings.dictionary))

    def link_corpus(self, corpus: TokenCorpus) -> Iterator[Links]:
        return decode_links(self._hmm(corpus), endings(corpus.ja.entries), self.settings)

    def links(self, pairs: Sequence[Pair]) -> list[list[Link]]:
        return [links for shard in self.link_corpus(TokenCorpus.of(pairs)) for links in shard]

    def posteriors(self, pairs: Sequence[Pair]) -> list[np.ndarray]:
        """For each pair, the probability of each link: a row for each morpheme and a column for each word."""
        return decode_posteriors(self._hmm(TokenCorpus.of(pairs)))
