import gzip

import pytest

from patentmt.errors import PatentmtError
from patentmt.formats import xml
from patentmt.formats.documents import open_document
from patentmt.formats.xml import iter_elements, load_xml, serialize, text_without


@pytest.mark.parametrize(
    ("declared", "codec"),
    [
        ("UTF-8", "utf-8"),
        ("UTF-8", "utf-8-sig"),
        ("UTF-16", "utf-16"),
        ("Shift_JIS", "cp932"),
        ("Windows-31J", "cp932"),
        ("EUC-JP", "euc_jis_2004"),
    ],
)
def test_a_file_is_decoded_by_its_declaration(tmp_path, declared, codec):
    path = tmp_path / "a.xml"
    path.write_bytes(f'<?xml version="1.0" encoding="{declared}"?>\r\n<a><p>軸受①</p></a>'.encode(codec))
    assert load_xml(path)[0].text == "軸受①"
    assert [p.text for p in iter_elements(path, "p")] == ["軸受①"]


def test_no_dtd_or_outside_entity_is_read(write):
    secret = write("secret.txt", "SECRET")
    dtd = write("broken.dtd", "this is no DTD")
    path = write("a.xml", f'<!DOCTYPE a SYSTEM "{dtd}" [<!ENTITY x SYSTEM "{secret}">]>', "<a><p>1&x;2&y;</p></a>")
    assert text_without(load_xml(path), ()) == "1&x;2&y;"
    assert [text_without(p, ()) for p in iter_elements(path, "p")] == ["1&x;2&y;"]
    assert b"SECRET" not in serialize(load_xml(path))


def test_entities_do_not_multiply(write):
    levels = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    path = write("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "boom">{levels}]>', '<a b="&e9;">&e9;</a>')
    with pytest.raises(PatentmtError, match="not well-formed"):
        load_xml(path)


@pytest.mark.parametrize("read", [load_xml, lambda path: list(iter_elements(path, "p"))])
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "line 1: not well-formed"),
        (b"<a>\n<p>\n</a>", "line 3: not well-formed"),
        (b"<a>" * 300 + b"</a>" * 300, "deeper than the limit"),
        ("<a>\n軸受</a>".encode("cp932"), "line 2: not in the encoding"),
        (b'<?xml version="1.0" encoding="zip"?><a/>', "unknown encoding"),
    ],
)
def test_faults_name_the_file_and_line(tmp_path, read, data, message):
    (tmp_path / "a.xml").write_bytes(data)
    with pytest.raises(PatentmtError, match=rf"a\.xml.*{message}"):
        read(tmp_path / "a.xml")


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(xml, "MAX_XML_BYTES", 1000)
    (tmp_path / "a.xml.gz").write_bytes(gzip.compress(b"<a>" + b"<p/>" * 1000 + b"</a>"))
    with pytest.raises(PatentmtError, match="larger than the limit"):
        load_xml(tmp_path / "a.xml.gz")
    assert sum(1 for _ in iter_elements(tmp_path / "a.xml.gz", "p")) == 1000


def test_a_stream_without_the_wanted_elements_is_not_held_in_memory(write, monkeypatch):
    monkeypatch.setattr(xml, "MAX_GAP_BYTES", 100_000)
    path = write("a.xml", "<a>" + "<p/>" * 50_000 + "</a>")
    assert sum(1 for _ in iter_elements(path, "p")) == 50_000
    with pytest.raises(PatentmtError, match="without a whole <tu>"):
        list(iter_elements(path, "tu"))


@pytest.mark.parametrize("name", ["u", "p"])
def test_a_document_may_be_as_deep_as_the_limit(write, name):
    depth = xml.MAX_XML_DEPTH - 1
    document = open_document(write("a.xml", "<a>" + f"<{name}>" * depth + "軸受" + f"</{name}>" * depth + "</a>"))
    lines = {index: line.text.replace("軸受", "bearing") for index, line in enumerate(document.lines)}
    assert b">bearing<" in document.rewritten(lines)
