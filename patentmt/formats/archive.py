"""The zip archives that Word and Excel files are."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from patentmt.errors import PatentmtError
from patentmt.formats.lines import open_bytes

MAX_UNPACKED_BYTES = 512 << 20


@contextmanager
def open_archive(path: Path, max_xml_bytes: int) -> Iterator[zipfile.ZipFile]:
    """Its sizes are checked before anything is unpacked. zipfile reads no more of a member than its stated size."""
    with open_bytes(path) as file, zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        xml_bytes = sum(info.file_size for info in members if info.filename.endswith(".xml"))
        if sum(info.file_size for info in members) > MAX_UNPACKED_BYTES or xml_bytes > max_xml_bytes:
            limits = f"{MAX_UNPACKED_BYTES >> 20} MB, or {max_xml_bytes >> 20} MB of XML"
            raise PatentmtError(f"unpacks to more than the limit of {limits}. Split it.", path)
        yield archive
