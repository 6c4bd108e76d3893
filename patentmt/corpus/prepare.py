"""Clean and tokenize a parallel corpus, as a stream."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from patentmt.corpus.pairs import describe_dropped, iter_pairs
from patentmt.corpus.settings import PrepareSettings
from patentmt.corpus.tokens import (
    TokenCorpus,
    Tokens,
    english_entries,
    japanese_entries,
    read_tokens,
    write_tokens,
)
from patentmt.corpus.workers import batches, map_processes
from patentmt.errors import PatentmtError
from patentmt.progress import log, progress
from patentmt.storage.manifest import Manifest, read_manifest, stored_folder, write_manifest
from patentmt.text.english import tokenize
from patentmt.text.japanese import analyze
from patentmt.text.language import is_japanese
from patentmt.text.normalize import JAPANESE, fold_width

KIND, VERSION = "corpus", 1

_BATCH_PAIRS = 2500


@dataclass(frozen=True)
class _Cleaned:
    pairs: list[Sequence[str]]
    tokens: TokenCorpus
    dropped: Counter[str]


def _fault(pair: Sequence[str], lengths: tuple[int, int], settings: PrepareSettings) -> str | None:
    shorter, longer = sorted(lengths)
    if not shorter:
        return "an empty side"
    if not JAPANESE.search(pair[0]):
        return "source not Japanese"
    if is_japanese([pair[1]]):
        return "target not English"
    if longer > settings.max_tokens:
        return "too long"
    return "lengths too unlike" if longer >= settings.max_ratio * shorter else None


def _clean(settings: PrepareSettings, pairs: list[Sequence[str]]) -> _Cleaned:
    kept, japanese, english = [], [], []
    dropped: Counter[str] = Counter()
    for pair in pairs:
        morphemes, words = analyze(pair[0]), tokenize(pair[1])
        if fault := _fault(pair, (len(morphemes), len(words)), settings):
            dropped[fault] += 1
        else:
            kept.append(pair)
            japanese.append(japanese_entries(morphemes))
            english.append(english_entries(words))
    return _Cleaned(kept, TokenCorpus(Tokens.of(japanese), Tokens.of(english)), dropped)


def prepare(source: Path, target: Path | None, output: Path, settings: PrepareSettings) -> Manifest:
    """Write the kept pairs to `output`, as text (corpus.ja, corpus.en) and as tokens."""
    pairs = iter_pairs(source, target)
    totals = Counter(kept=0)
    dropped: Counter[str] = Counter()

    def cleaned(folder: Path) -> Iterator[TokenCorpus]:
        with (
            (folder / "corpus.ja").open("wb") as japanese,
            (folder / "corpus.en").open("wb") as english,
            progress("Preparing pairs") as advance,
        ):
            for part in map_processes(partial(_clean, settings), batches(pairs, _BATCH_PAIRS)):
                japanese.writelines(f"{ja}\n".encode() for ja, _ in part.pairs)
                english.writelines(f"{en}\n".encode() for _, en in part.pairs)
                totals.update(
                    kept=len(part.pairs), ja_tokens=len(part.tokens.ja.ids), en_tokens=len(part.tokens.en.ids)
                )
                dropped.update(part.dropped)
                advance(len(part.pairs) + part.dropped.total())
                yield part.tokens

    with stored_folder(output) as folder:
        write_tokens(folder, cleaned(folder))
        reasons = describe_dropped(dropped)
        if not totals["kept"]:
            raise PatentmtError(f"no usable pair in the corpus ({reasons or 'it is empty'}).", source)
        manifest = Manifest(KIND, VERSION, asdict(settings), {**totals, "dropped": dict(dropped)})
        write_manifest(folder, manifest)
    log.info("Kept %s pairs, dropped %s.", f"{totals['kept']:,}", f"{dropped.total():,} ({reasons})" if dropped else 0)
    return manifest


def open_corpus(folder: Path) -> TokenCorpus:
    read_manifest(folder, KIND, VERSION)
    return read_tokens(folder)


@contextmanager
def prepared(source: Path, target: Path | None, settings: PrepareSettings) -> Iterator[TokenCorpus]:
    """A cleaned corpus that lasts as long as the block."""
    with TemporaryDirectory(prefix="patentmt-") as scratch:
        prepare(source, target, Path(scratch, "corpus"), settings)
        yield open_corpus(Path(scratch, "corpus"))


def _tokenize(pairs: list[Sequence[str]]) -> TokenCorpus:
    return TokenCorpus.of([(analyze(ja), tokenize(en)) for ja, en in pairs])


@lru_cache(maxsize=1 << 18)
def _tag_alone(token: str) -> str:
    """The entry for a token of the user's own cutting, from what MeCab makes of it out of context."""
    morphemes = analyze(token)
    if len(morphemes) == 1:
        return japanese_entries(morphemes)[0]
    text = fold_width(token).replace("\t", " ")
    pos, subpos = (morphemes[-1].pos, morphemes[-1].subpos) if morphemes else ("記号", "空白")
    return "\t".join((text, pos, subpos, text, "".join(morpheme.reading or morpheme.text for morpheme in morphemes)))


def _split(pairs: list[Sequence[str]]) -> TokenCorpus:
    ja, en = (Tokens.of([list(filter(None, line.split(" "))) for line in side]) for side in zip(*pairs, strict=True))
    return TokenCorpus(
        Tokens([_tag_alone(token) for token in ja.entries], ja.ids, ja.starts),
        Tokens([" " + token for token in en.entries], en.ids, en.starts),
    )


@contextmanager
def every_pair(pairs: Iterator[Sequence[str]], *, tokenized: bool = False) -> Iterator[TokenCorpus]:
    """The corpus with no pair dropped. Text that is `tokenized` is split at ASCII spaces only."""
    with TemporaryDirectory(prefix="patentmt-") as scratch:
        write_tokens(Path(scratch), map_processes(_split if tokenized else _tokenize, batches(pairs, _BATCH_PAIRS)))
        yield read_tokens(Path(scratch))
