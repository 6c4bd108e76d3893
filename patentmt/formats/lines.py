"""Text files of one segment a line. Every text file that a user gives is decoded here.

LF and CRLF end a line, and CR does in a file that has several and no LF.
`-` is standard input or output, and .gz and .xz are unpacked.
"""

import codecs
import gzip
import lzma
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain, zip_longest
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes

from patentmt.errors import PatentmtError
from patentmt.storage.atomic import atomic_file

STANDARD_STREAM = Path("-")
MAX_LINE_CHARACTERS = 100_000
# For a file that is held in memory. A corpus is read as a stream, and may be of any size.
MAX_FILE_CHARACTERS, MAX_FILE_LINES = 500_000_000, 2_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp", "cp1252"]
# What text looks like in the wrong encoding: Windows English or EUC-JP as cp932 (20ｰC, it痴), and Japanese as cp1252.
_ODD_AS_JAPANESE = re.compile("[｡-ﾟ]|(?<=[a-z])[一-鿿](?![^ -~\r\n])")
_ODD_AS_ENGLISH = re.compile(r"[^\x00-\x7f\xa0°±×²³µ–—‘’“”…®™][^\x00-\x7f]|[^\x00-\x7f][À-ÖØ-ÿŒ-ƒ]")
_CHUNK_BYTES = 1 << 22


def _open(path: Path, mode: str, suffix: str) -> AbstractContextManager[Any]:
    if path == STANDARD_STREAM:
        return nullcontext(sys.stdin.buffer if mode == "rb" else sys.stdout.buffer)
    if suffix == ".gz":
        return gzip.GzipFile(path, mode, mtime=0)
    return lzma.open(path, mode) if suffix == ".xz" else path.open(mode)


def plain_suffix(path: Path) -> str:
    """The suffix that tells the format: .tsv for terms.TSV.gz."""
    return (path.with_suffix("") if path.suffix.lower() in (".gz", ".xz") else path).suffix.lower()


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with _open(path, "rb", path.resolve().suffix.lower()) as file:
            yield file
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
        raise PatentmtError(f"the archive is damaged or cut short ({error}).", path) from error
    except OSError as error:
        raise PatentmtError(f"cannot be read: {error.strerror}.", path) from error


def _encoding(chunk: bytes, path: Path) -> str:
    # A full chunk is cut at a line end, on an even byte for UTF-16's sake.
    sample = chunk[: (chunk.rfind(b"\n") + 1) & ~1] if len(chunk) == _CHUNK_BYTES else chunk
    found = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    if not (matches := [m for m in found if m.encoding != "cp1252" or not _ODD_AS_ENGLISH.search(str(m))]):
        raise PatentmtError("not text in UTF-8, UTF-16, Shift_JIS, EUC-JP or Windows-1252. Save it as UTF-8.", path)
    # Its own ranking fails on a few words, and on English with a few symbols: it reads UTF-8's ° as EUC-JP's 属.
    best = min(
        matches,
        key=lambda m: (
            "utf_8" not in m.could_be_from_charset,
            len(_ODD_AS_JAPANESE.findall(str(m))),
            m.encoding == "cp1252",
        ),
    )
    return "utf_8_sig" if "utf_8" in best.could_be_from_charset else best.encoding


def iter_lines(path: Path, max_characters: int = MAX_LINE_CHARACTERS) -> Iterator[str]:
    """The lines of a file, without their ends, read as they are asked for."""
    with open_bytes(path) as file:
        chunk = file.read(_CHUNK_BYTES)
        decoder = codecs.getincrementaldecoder(_encoding(chunk, path))()
        line_end = "\r" if b"\n" not in chunk and chunk.count(b"\r") > 1 else "\n"
        number, rest = 0, ""
        while chunk:
            following = file.read(_CHUNK_BYTES)
            try:
                *lines, rest = (rest + decoder.decode(chunk, final=not following)).split(line_end)
            except UnicodeDecodeError as error:
                number += error.object.count(line_end.encode(), 0, error.start) + 1
                raise PatentmtError(f"not {error.encoding} like the lines before it.", path, number) from error
            if rest and (not following or len(rest) > max_characters):
                lines.append(rest)
            for line in lines:
                number += 1
                yield _checked(line.removesuffix("\r"), path, number, max_characters)
            chunk = following


def _checked(line: str, path: Path, number: int, max_characters: int) -> str:
    if "\0" in line:
        raise PatentmtError("holds a NUL character. Remove it, or save the file as UTF-8 text.", path, number)
    if len(line) > max_characters:
        raise PatentmtError(
            f"longer than the limit of {max_characters:,} characters. Give one sentence or claim a line.",
            path,
            number,
        )
    return line


def read_lines(path: Path, max_characters: int = MAX_FILE_CHARACTERS, max_line: int = MAX_LINE_CHARACTERS) -> list[str]:
    lines: list[str] = []
    size = 0
    for line in iter_lines(path, max_line):
        size += len(line) + 1
        if size > max_characters or len(lines) == MAX_FILE_LINES:
            limit = f"{max_characters:,} characters" if size > max_characters else f"{MAX_FILE_LINES:,} lines"
            raise PatentmtError(f"longer than the limit of {limit}. Split it.", path)
        lines.append(line)
    return lines


def _count_mismatch(paths: Iterable[Path], counts: Iterable[int]) -> PatentmtError:
    sizes = ", ".join(f"{path} has {count:,}" for path, count in zip(paths, counts, strict=True))
    return PatentmtError(f"the files must match line for line, but their line counts differ: {sizes}.")


def _check_streams(paths: Sequence[Path]) -> None:
    if paths.count(STANDARD_STREAM) > 1:
        raise PatentmtError("only one file can come from standard input.")


def iter_parallel(*paths: Path) -> Iterator[tuple[str, ...]]:
    """Line n of every file together. Past the end of the shortest, the others may have only blank lines."""
    _check_streams(paths)
    rows = zip_longest(*map(iter_lines, paths))
    for done, row in enumerate(rows):
        if None not in row:
            yield row
            continue
        counts, has_text = [done] * len(paths), False
        for rest in chain([row], rows):
            counts = [count + (line is not None) for count, line in zip(counts, rest, strict=True)]
            has_text = has_text or any(line and line.strip() for line in rest)
        if has_text:
            raise _count_mismatch(paths, counts)


def read_parallel(*paths: Path) -> list[list[str]]:
    _check_streams(paths)
    return line_for_line(paths, [read_lines(path) for path in paths])


def line_for_line(paths: Sequence[Path], texts: Sequence[list[str]]) -> list[list[str]]:
    """The texts of these files, each as long as the first. They may differ only by blank lines at their ends."""
    shortest, count = min(map(len, texts)), len(texts[0])
    if any(line.strip() for lines in texts for line in lines[shortest:]):
        raise _count_mismatch(paths, map(len, texts))
    return [lines[:count] + [""] * (count - len(lines)) for lines in texts]


@contextmanager
def open_output(path: Path) -> Iterator[IO[bytes]]:
    """A file that gets its name only once it is whole."""
    with (
        nullcontext(path) if path == STANDARD_STREAM else atomic_file(path) as temporary,
        _open(temporary, "wb", path.suffix.lower()) as file,
    ):
        yield file
        file.flush()


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with open_output(path) as file:
        file.writelines(f"{line}\n".encode() for line in lines)
