"""Documents through a stand-in engine, which puts each request in «» as it is."""

import io
import json
import re
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from patentmt.errors import PatentmtError
from patentmt.formats.documents import open_document
from patentmt.formats.edits import Edit
from patentmt.formats.patent_xml import PatentXml
from patentmt.formats.plaintext import TextDocument
from patentmt.jobs.translation import Translation, memory_table
from patentmt.text.normalize import JAPANESE


def run(document, engine="«{}»".format, longest=200, memory=()):
    translation = Translation(document, lambda text: len(text) <= longest, memory_table(memory))
    translation.take({request: [engine(request)] for request in translation.requests()})
    return translation


def english(path, **options):
    return run(open_document(path), **options).finish().data


def text(*lines, **options):
    return run(TextDocument(lines), **options).finish().data.decode().split("\n")[:-1]


def xml(body, **options):
    data = run(PatentXml(etree.fromstring(f"<a>{body}</a>")), **options).finish().data
    return re.search("(?s)<a>(.*)</a>", data.decode())[1]


@pytest.mark.parametrize(
    ("japanese", "expected"),
    [
        ("【技術分野】", "[Technical Field]"),
        ("(54)【発明の名称】電動機", "(54) [Title of Invention] «電動機»"),
        ("　【０００１】　軸が回る。板が止まる。", "[0001] «軸が回る。» «板が止まる。»"),
        ("[請求項2] 軸を備える電動機。", "[Claim 2] «軸を備える電動機。»"),
        ("【図３】断面図である。", "[FIG. 3] «断面図である。»"),
        ("【特許文献１】特開２０２０－１２３４５号公報", "[PTL 1] JP 2020-12345 A"),
        ("【課題】軸を回すこと【選択図】なし", "[Problem] «軸を回すこと» [Selected Drawing] None"),
        (
            "【発明の名称】軸【技術分野】【０００１】回る。",
            "[Title of Invention] «軸» [Technical Field] [0001] «回る。»",
        ),
        ("【試験の方法】", "[«試験の方法»]"),
        ("【氏名】特許　太郎", "[Name] 特許 太郎"),
        ("（２）軸を回す。", "(2) «軸を回す。»"),
        ("（２）は軸を示す。", "«（２）は軸を示す。»"),
        ("＜軸の構成＞", "<«軸の構成»>"),
        ("５≦ｘ≦１０　　（１）", "5≦x≦10  (1)"),
        ("樹脂\t２０部", "«樹脂»\t«２０部»"),
        ("段落【００１２】のＣａ（ＯＨ）２を１０²秒置く。", "«段落[0012]のCa(OH)2を10²秒置く。»"),
        ("▲高▼い軸。", "«高い軸。»"),
    ],
)
def test_one_line(japanese, expected):
    assert text(japanese) == [expected]


def test_a_list_of_signs_keeps_its_signs_from_the_engine():
    lines = text(
        "【符号の説明】", "１…電動機、２ａ，２ｂ…２次コイル", "１０　軸　　Ｗ：板", engine=lambda name: f"«{name}»."
    )
    assert lines[1:] == ["1… «電動機», 2a, 2b… «２次コイル»", "10 «軸»  W: «板»"]


def test_a_claim_is_one_unit_and_the_line_count_stays():
    claim = [
        "【請求項１】",
        "筐体と、",
        "前記筐体に支持された軸と、",
        "を備える電動機。",
        "（式中、ｎは整数である。）",
        "",
        "以上",
    ]
    tail = ["(«式中、ｎは整数である。»)", "", "«以上»"]
    assert text(*claim) == ["[Claim 1]", "«筐体と、前記筐体に支持された軸と、を備える電動機。»", "", "", *tail]
    by_clauses = ["[Claim 1]", "A «電動機» comprising:", "«筐体»; and", "«前記筐体に支持された軸».", *tail]
    assert text(*claim, longest=15) == by_clauses
    assert "by clauses" in run(TextDocument(claim), longest=15).sentences[0].problems[0][1]


def test_a_sentence_broken_over_lines_is_joined_but_a_subheading_is_not():
    wrapped = "この実施の形態においては、回転する軸を支える軸受の外輪に固定されている支持板２５"
    lines = text("【０００１】", "軸の構成", wrapped, "Ａが動く。", "軸は、", "回る。")
    assert lines == ["[0001]", "«軸の構成»", f"«{wrapped}Ａが動く。»", "", "«軸は、回る。»", ""]


def test_nothing_is_lost_when_the_engine_fails():
    assert text("軸が回る。", engine=lambda _: "") == ["軸が回る."]
    translation = run(TextDocument(["ｘ＝ｙ＋１が成り立つ。"]), engine=lambda _: "It holds.")
    assert translation.finish().data == b"It holds. [x=y+1]\n"
    assert [severity for severity, _ in translation.sentences[0].problems] == ["error"]


def test_the_memory_comes_first_and_is_not_edited():
    memory = [("【０００９】軸１が回る。", "[0009] Shaft 1 turns."), ("板が止まる。蓋が開く。", "It stops and opens.")]
    lines = ["【０００１】軸1 が回る。棒が回る。", "板が止まる。蓋が開く。"]
    assert text(*lines, memory=memory) == ["[0001] Shaft 1 turns. «棒が回る。»", "It stops and opens."]
    remembered, translated, _ = run(TextDocument(lines), memory=memory).sentences
    assert not remembered.accepts(Edit(1, 7, 12, "Shaft", "Axis")) and translated.accepts(Edit(2, 1, 2, "棒", "rod"))


PARTS = [
    "【０００１】",
    "【請求項１】",
    "【符号の説明】",
    "軸",
    "板と",
    "を備え",
    "、",
    "。",
    "（",
    "）",
    "１２",
    " ",
    "：",
    "\n",
    "＝",
]


@given(st.lists(st.sampled_from(PARTS), max_size=25), st.sampled_from([4, 200]))
def test_any_text_keeps_its_lines_its_labels_and_its_nouns(parts, longest):
    lines = "".join(parts).split("\n")
    result = "\n".join(text(*lines, longest=longest))
    assert result.count("\n") == len(lines) - 1
    assert [result.count(noun) for noun in "軸板"] == ["".join(parts).count(noun) for noun in "軸板"]
    assert result.count("[0001]") == parts.count("【０００１】")


def test_scripts_and_images_follow_their_formulas_into_english_order():
    body = '<p num="0001">\n<img file="a"/>\n水（Ｈ<sub>２</sub>Ｏ）に'
    body += '１０<sup>３</sup>と<img file="b"/>を足す。<br/>\n軸。</p>'
    answers = {"水X1に103とX2を足す。": "X2 and 103 join water X1.", "軸。": "A shaft."}
    expected = '<img file="a"/> <img file="b"/> and 10<sup>3</sup> join water (H<sub>2</sub>O).<br/>\nA shaft.'
    assert xml(body, engine=answers.get) == f'<p num="0001">\n{expected}</p>'


def test_bilingual_text_keeps_the_value_of_a_power():
    document = PatentXml(etree.fromstring("<p>１０<sup>３</sup>個</p>"))
    assert run(document).finish().pairs == [("１０³個", "«10³個»")]


def test_st96_claims_tables_and_bibliographic_data():
    body = (
        '<BibliographicData languageCode="ja"><Name>特許太郎</Name><InventionTitle>電動機</InventionTitle>'
        "<Kind>公開特許公報(A)</Kind></BibliographicData>"
        "<Claim><ClaimNumber>1</ClaimNumber><ClaimText>軸と、<Br/>板と、<Br/>を備える電動機。</ClaimText></Claim>"
        "<P><Table><Row><Entry>軸と、</Entry><Entry>板</Entry></Row></Table></P><Unknown>蓋。</Unknown>"
    )
    assert xml(body) == (
        '<BibliographicData languageCode="en"><Name>特許太郎</Name><InventionTitle>«電動機»</InventionTitle>'
        "<Kind>Unexamined Patent Publication (A)</Kind></BibliographicData>"
        "<Claim><ClaimNumber>1</ClaimNumber><ClaimText>«軸と、板と、を備える電動機。»</ClaimText></Claim>"
        "<P><Table><Row><Entry>«軸と、»</Entry><Entry>«板»</Entry></Row></Table></P><Unknown>«蓋。»</Unknown>"
    )


def test_filing_xml_in_shift_jis_under_any_name(tmp_path):
    path = tmp_path / "a.txt"
    source = (
        '<?xml version="1.0" encoding="Shift_JIS"?><application-body><p num="0001"><u>軸。</u></p></application-body>'
    )
    path.write_bytes(source.encode("cp932"))
    assert etree.fromstring(english(path)).findtext("p/u") == "«軸。»"


CONTENT = st.recursive(
    st.sampled_from(["軸", "。", "Ｒ", "１", "（", "）", " ", "<br/>", "<img/>", "<!--c-->"]),
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>", st.sampled_from(["u", "sub"]), st.lists(inner)
    ),
    max_leaves=6,
)


@given(st.lists(CONTENT, max_size=8), st.sampled_from([str, lambda text: "Lost.", lambda text: text + text]))
def test_any_paragraph_keeps_each_image_once_whatever_the_engine_does(parts, engine):
    source = f"<p>{''.join(parts)}</p>"
    result = xml(source, engine=engine)
    assert [result.count(kept) for kept in ("<img/>", "<!--")] == [source.count(kept) for kept in ("<img/>", "<!--")]


def test_json_lines(write):
    record = {
        "id": "特願1",
        "title": "電動機",
        "claims": ["軸と、\nを備える電動機。"],
        "pages": 3,
        "more": {"text": "軸。"},
    }
    result = english(write("a.jsonl", json.dumps(record), "", '"板。"')).decode().split("\n")
    expected = record | {"title": "«電動機»", "claims": ["«軸と、を備える電動機。»"], "more": {"text": "«軸。»"}}
    assert [json.loads(result[0]), *result[1:]] == [expected, "", '"«板。»"', ""]
    with pytest.raises(PatentmtError, match=r"b\.jsonl, line 2: not a JSON record"):
        open_document(write("b.jsonl", "{}", "{"))


def test_xliff_1(write):
    path = write(
        "a.xlf",
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2"><file source-language="ja-JP"><body>',
        '<trans-unit id="1"><source>Ｈ<g id="1">２</g>Ｏと<g id="2">軸</g>と<x id="3"/>。</source></trans-unit>',
        '<trans-unit id="2" translate="no"><source>板。</source></trans-unit>',
        '<trans-unit id="3"><source>蓋。</source><target>Mine.</target></trans-unit>',
        '<trans-unit id="4"><source>軸。棒。</source><seg-source><mrk mtype="seg" mid="1">軸。</mrk>'
        '<mrk mtype="seg" mid="2">棒。</mrk></seg-source><target/></trans-unit>',
        "</body></file></xliff>",
    )
    result = english(path).decode()
    assert re.findall("<target[^>]*>(.*?)</target>", result) == [
        '«H<g id="1">2</g>Oと軸と<x id="3"/>。»<g id="2"/>',
        "Mine.",
        '<mrk mtype="seg" mid="1">«軸。»</mrk><mrk mtype="seg" mid="2">«棒。»</mrk>',
    ]
    assert result.count('state="needs-review-translation"') == 2 and 'target-language="en"' in result


def test_xliff_2(write):
    head = '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="{}"><file id="f"><unit id="1">'
    body = '<segment><source><pc id="1">軸。</pc></source></segment></unit></file></xliff>'
    result = english(write("a.xliff", head.format("ja"), body)).decode()
    assert '<target><pc id="1">«軸。»</pc></target>' in result and 'trgLang="en"' in result
    with pytest.raises(PatentmtError, match="goes from de to en"):
        open_document(write("b.xliff", head.format("de"), body))


def test_docx_keeps_scripts_fields_breaks_and_boxes(word, word_part):
    field = '<r><fldChar w:fldCharType="{}"/></r>'.format
    path = word(
        "a.docx",
        f"<r><t>【</t></r>{field('begin')}<r><instrText>SEQ p</instrText></r>{field('separate')}"
        f"<r><t>０００１</t></r>{field('end')}<r><t>】</t></r>",
        '<pPr><wordWrap w:val="0"/></pPr><r><rPr><sz w:val="20"/></rPr><t>軸</t></r>'
        '<bookmarkStart w:id="0"/><r><t>受Ｒ</t></r>'
        '<r><rPr><vertAlign w:val="subscript"/></rPr><t>１</t></r><r><t>が回る。</t><br/><t>板。</t></r>',
        "<r><pict><txbxContent><p><r><rPr><b/></rPr><t>箱。</t></r></p></txbxContent></pict><t>蓋。</t></r>",
        "【請求項１】",
        "軸と、",
        "を備える電動機。",
    )
    result = io.BytesIO(english(path))
    paragraphs = docx.Document(result).paragraphs
    texts = ["[0001]", "«軸受R1が回る。»\n«板。»", "«蓋。»", "[Claim 1]", "«軸と、を備える電動機。»"]
    assert [paragraph.text for paragraph in paragraphs] == texts
    assert [run.text for run in paragraphs[1].runs if run.font.subscript] == ["1"]
    assert paragraphs[1].runs[0].font.size.pt == 10
    root = word_part(result)
    assert [child.tag.rpartition("}")[2] for run in root[0][0] for child in run] == (
        ["t", "fldChar", "instrText", "fldChar", "t", "fldChar", "t"]
    )
    assert root.findtext(".//{*}txbxContent//{*}t") == "«箱。»" and root.find(".//{*}txbxContent//{*}b") is not None
    assert root.find(".//{*}bookmarkStart") is not None and root.find(".//{*}wordWrap") is None


def test_docx_tables_headers_and_automatic_numbers(word, word_part):
    numbering = (
        '<abstractNum w:abstractNumId="1"><lvl w:ilvl="0"><start w:val="1"/><numFmt w:val="decimalFullWidth"/>'
        '<lvlText w:val="【請求項%1】"/></lvl></abstractNum><num w:numId="7"><abstractNumId w:val="1"/></num>'
    )
    numbered = '<pPr><numPr><numId w:val="7"/></numPr></pPr><r><t>{}</t></r>'.format
    path = word("a.docx", numbered("電動機。"), numbered("車両。"), numbering=numbering)
    document = docx.Document(path)
    document.add_table(1, 2).cell(0, 1).text = "軸"
    document.sections[0].header.paragraphs[0].text = "明細書"
    document.save(path)
    translation = run(open_document(path))
    assert [sentence.place for sentence in translation.sentences][:2] == ["claim 1", "claim 2"]
    result = io.BytesIO(translation.finish().data)
    assert docx.Document(result).tables[0].cell(0, 1).text == "«軸»"
    assert docx.Document(result).sections[0].header.paragraphs[0].text == "Description"
    assert not JAPANESE.search(definitions := etree.tostring(word_part(result, "numbering"), encoding="unicode"))
    assert "[Claim %1]" in definitions and "FullWidth" not in definitions


def test_files_that_are_no_documents(write, word, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "other.docx", "w") as archive:
        archive.writestr("a.txt", "a")
    monkeypatch.setattr("patentmt.formats.archive.MAX_UNPACKED_BYTES", 1000)
    for path, message in [
        (write("old.docx", "not a zip"), "not a readable .docx"),
        (tmp_path / "other.docx", "holds no Word document"),
        (word("big.docx", "軸"), "unpacks to more than the limit"),
        (write("a.pdf", "%PDF"), "not read as patents"),
        (write("a.txt", "軸\U000f0001"), "holds U.F0001"),
    ]:
        with pytest.raises(PatentmtError, match=f"{path.name}: .*{message}"):
            open_document(path)


@pytest.mark.parametrize(
    ("japanese", "draft", "expected"),
    [
        ("電動機１０は軸１２ａを回す。", "The motor 100 turns the shaft 12a.", "The motor 10 turns the shaft 12a."),
        ("図３は断面図である。", "FIG. 8 is a section.", "FIG. 3 is a section."),
        ("軸１２は５ｍｍである。", "The shaft 12 is 6 mm.", None),  # no sign, so the checks report it
        ("軸１２は二本ある。", "There are 2 shafts.", None),
        ("軸１２と板１３がある。", "There are a shaft 22 and a plate 23.", None),
    ],
)
def test_a_miscopied_sign_is_mended_only_where_that_is_certain(japanese, draft, expected):
    assert text(japanese, engine=lambda _: draft) == [expected or draft]
