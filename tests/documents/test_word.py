import zipfile

import docx
import pytest
from document_files import paragraph, run, write_docx
from lxml import etree
from word_markup import definition, in_list, instance, level, section, text_box, write_package

from lexsmith.core.errors import InputError
from lexsmith.documents.comments import Comment, write_comments
from lexsmith.documents.numerals import format_number
from lexsmith.documents.read import read_document

NUMBERING = (
    definition(
        1,
        level(0, "upperRoman", "Article %1"),
        level(1, "decimal", "%1.%2", '<w:pStyle w:val="Clause"/><w:isLgl/>'),
        level(2, "lowerLetter", "(%3)"),
        level(3, "lowerRoman", "(%4)"),
    )
    + definition(2, level(0, "decimal", "%1."))
    + definition(3, level(0, "bullet", "o"))
    + instance(1, 1)
    + instance(2, 2)
    + instance(3, 3)
    + instance(4, 2)
    + instance(5, 2, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>')
)
STYLES = (
    '<w:style w:styleId="Clause"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    '<w:style w:styleId="Derived"><w:basedOn w:val="Clause"/></w:style>'
)
PAY = "Buyer shall pay."


@pytest.fixture
def read(tmp_path):
    return lambda body, **parts: read_document(write_docx(tmp_path / "contract.docx", body, **parts))


def clauses(read, *properties):
    document = read("".join(paragraph(PAY, each) for each in properties), numbering=NUMBERING, styles=STYLES)
    return [sentence.clause for sentence in document.sentences]


def test_automatic_numbers(read):
    depths = [0, 0, 0, 1, 2, 3, 3, 2, 1, 2]
    assert clauses(read, *(in_list(1, depth) for depth in depths))[2:] == [
        "Article III", "3.1", "3.1(a)", "3.1(a)(i)", "3.1(a)(ii)", "3.1(b)", "3.2", "3.2(a)",
    ]  # fmt: skip


def test_numbers_set_only_through_styles(read):
    styled = ['<w:pStyle w:val="Clause"/>', '<w:pStyle w:val="Derived"/>']
    switched_off = styled[0] + in_list(0)
    assert clauses(read, in_list(1), *styled, switched_off, styled[0]) == [
        "Article I",
        "1.1",
        "1.2",
        "1.2",
        "1.3",
    ]


def test_a_list_resumes_after_bullets_and_restarts_only_when_told(read):
    assert clauses(read, *map(in_list, [2, 2, 3, 4, 5, 5])) == ["1", "2", "2", "3", "1", "2"]


@pytest.mark.parametrize(
    ("number", "kind", "shown"),
    [
        (28, "lowerLetter", "bb"),
        (14, "upperRoman", "XIV"),
        (3, "decimalZero", "03"),
        (22, "ordinal", "22nd"),
        (21, "cardinalText", "Twenty-one"),
        (20, "ordinalText", "Twentieth"),
        (12, "chineseCounting", "十二"),
        (105, "chineseCountingThousand", "一百零五"),
        (1010, "chineseCountingThousand", "一千零一十"),
        (105, "taiwaneseCounting", "一○五"),
        (2, "ideographLegalTraditional", "貳"),
        (23, "chineseLegalSimplified", "贰拾叁"),
        (111, "japaneseCounting", "百十一"),
        (3, "japaneseLegal", "参"),
        (21, "koreanCounting", "이십일"),
        (11, "ideographZodiacTraditional", "甲戌"),
        (12, "decimalFullWidth", "１２"),
        (2, "ganada", "나"),
        (3, "aiueoFullWidth", "ウ"),
        (4, "russianLower", "г"),
        (15, "hebrew1", "טו"),
        (6, "chicago", "††"),
        (7, "001", "007"),
        (101, "ordinalText", "One hundred first"),
    ],
)
def test_number_formats(number, kind, shown):
    assert format_number(number, kind) == shown


TRACKED = (
    paragraph(
        run("Vendor shall ")
        + f'<w:ins w:id="1" w:author="A">{run("not ")}</w:ins>'
        + '<w:del w:id="2" w:author="A"><w:r><w:delText>always </w:delText></w:r></w:del>'
        + run("be liable.")
        + f"<w:moveFrom>{run(' Fees are final.')}</w:moveFrom>",
        in_list(2),
    )
    + paragraph(
        "<w:del><w:r><w:delText>Gone.</w:delText></w:r></w:del>", in_list(2) + "<w:rPr><w:del/></w:rPr>"
    )
    + paragraph(f"<w:moveTo>{run('Fees are final.')}</w:moveTo>", in_list(2))
)


def test_tracked_changes_are_accepted_with_a_notice(read):
    document = read(TRACKED, numbering=NUMBERING)
    assert [(s.clause, s.text) for s in document.sentences] == [
        ("1", "Vendor shall not be liable."),
        ("2", "Fees are final."),
    ]
    assert "tracked changes" in document.notices[0]


def cell(content):
    return f"<w:tc>{paragraph(content)}</w:tc>"


SCATTERED = (
    f"<w:tbl><w:tr>{cell('Renewal')}{cell('It renews yearly.')}</w:tr>"
    f"<w:tr><w:trPr><w:del/></w:trPr>{cell('It never ends.')}</w:tr></w:tbl>"
    f"<w:sdt><w:sdtContent>{paragraph('Vendor may audit.')}</w:sdtContent></w:sdt>"
    + paragraph(
        run("See Section ")
        + '<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>REF x</w:instrText></w:r>'
        + '<w:r><w:fldChar w:fldCharType="separate"/><w:t>4</w:t><w:fldChar w:fldCharType="end"/></w:r>'
        + f"<w:hyperlink>{run(' for fees.')}</w:hyperlink>"
        + '<w:r><w:footnoteReference w:id="7"/></w:r>'
    )
)
FOOTNOTES = f'<w:footnote w:id="7">{paragraph(" Fees may rise.")}</w:footnote>'


def test_tables_content_controls_fields_and_footnotes(read):
    sentences = read(SCATTERED, footnotes=FOOTNOTES).sentences
    assert [s.text for s in sentences] == [
        "Renewal", "It renews yearly.", "Vendor may audit.", "See Section 4 for fees.", "Fees may rise.",
    ]  # fmt: skip
    assert (sentences[1].heading, sentences[-1].clause) == ("Renewal", "Footnote 1")


def test_hidden_text_is_left_out_with_a_notice(read):
    document = read(paragraph(run("Vendor is ") + run("not ", "<w:vanish/>") + run("liable.")))
    assert (document.text, document.notices) == (
        "Vendor is liable.",
        ("has hidden text, which was left out.",),
    )


def test_pages_come_from_words_last_layout(read):
    turn = "<w:r><w:lastRenderedPageBreak/><w:t>Buyer shall sign.</w:t></w:r>"
    forced = '<w:r><w:br w:type="page"/></w:r>'
    assert [s.page for s in read(paragraph(PAY) + paragraph(forced) + paragraph(turn)).sentences] == [1, 2]
    assert read(paragraph(PAY)).sentences[0].page is None


def commented_spans(path):
    spans, open_ids = {}, set()
    with zipfile.ZipFile(path) as archive:
        for part in sorted({"word/document.xml", "word/footnotes.xml"} & set(archive.namelist())):
            for element in etree.fromstring(archive.read(part)).iter():
                name = etree.QName(element).localname
                if name.startswith("commentRange"):
                    open_ids ^= set(element.attrib.values())
                elif name == "t" and not list(element.iterancestors("{*}moveFrom")):
                    for identifier in open_ids:
                        spans[int(identifier)] = spans.get(int(identifier), "") + (element.text or "")
    return [spans[identifier] for identifier in sorted(spans)]


def comment_every_sentence(source, out):
    document = read_document(source)
    write_comments(source, [Comment(s.start, s.end, f"Why?\n<{s.start}>") for s in document.sentences], out)
    return document


def test_comments_cover_exact_sentences_and_change_nothing_else(tmp_path):
    bold = paragraph(run("One is here. Two is ", "<w:b/>") + run("here. Three is here."))
    source = write_docx(
        tmp_path / "in.docx", bold + TRACKED + SCATTERED, numbering=NUMBERING, footnotes=FOOTNOTES
    )
    original, out = source.read_bytes(), tmp_path / "out.docx"
    document = comment_every_sentence(source, out)
    assert commented_spans(out) == [s.text for s in document.sentences]
    assert read_document(out).sentences == document.sentences
    assert source.read_bytes() == original
    assert zipfile.ZipFile(out).read("word/numbering.xml") == zipfile.ZipFile(source).read(
        "word/numbering.xml"
    )
    opened = docx.Document(out)
    assert next(iter(opened.comments)).text == "Why?\n<0>"
    assert "".join(r.text for r in opened.paragraphs[0].runs if r.bold) == "One is here. Two is "


def test_earlier_comments_are_kept(tmp_path):
    written = docx.Document()
    written.add_comment(written.add_paragraph(PAY).runs, "When?", author="Buyer")
    written.save(tmp_path / "in.docx")
    comment_every_sentence(tmp_path / "in.docx", tmp_path / "out.docx")
    comments = docx.Document(tmp_path / "out.docx").comments
    assert [(c.comment_id, c.author) for c in comments] == [(0, "Buyer"), (1, "lexsmith")]


def test_the_input_is_never_the_output(tmp_path):
    source = write_docx(tmp_path / "in.docx", paragraph(PAY))
    with pytest.raises(InputError, match="would replace the input"):
        write_comments(source, [Comment(0, 5, "Who?")], source, overwrite=True)


def test_comments_on_a_real_agreement(shared_data, tmp_path):
    out = tmp_path / "out.docx"
    document = comment_every_sentence(shared_data / "contracts" / "common_paper_pilot_agreement.docx", out)
    assert ["".join(span.split()) for span in commented_spans(out)] == [
        "".join(s.text.split()) for s in document.sentences
    ]
    assert read_document(out).sentences == document.sentences


def all_text(path):
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist())


@pytest.mark.parametrize("second", [[], ["Could you confirm?"]])
def test_a_second_round_replaces_our_comments_and_keeps_replies(tmp_path, second):
    def comment(number, author, words):
        return (
            f'<w:comment w:id="{number}" w:author="{author}"><w:p w14:paraId="0000000{number}">{run(words)}'
            "</w:p></w:comment>"
        )

    def marked(content, *numbers):
        for number in numbers:
            content = (
                f'<w:commentRangeStart w:id="{number}"/>{content}<w:commentRangeEnd w:id="{number}"/>'
                f'<w:r><w:rPr/><w:commentReference w:id="{number}"/></w:r>'
            )
        return content

    source = write_package(
        tmp_path / "in.docx",
        paragraph(marked(run(PAY), 1, 3)) + paragraph(text_box(marked(run("Fees rise."), 4))),
        comments=comment(1, "lexsmith", "Our weak point")
        + comment(2, "Buyer", "No.")
        + comment(3, "Seller", "Why not?")
        + comment(4, "lexsmith", "Our other weak point"),
        commentsExtended='<w15:commentEx w15:paraId="00000001"/>'
        + "".join(f'<w15:commentEx w15:paraId="0000000{n}" w15:paraIdParent="00000001"/>' for n in (2, 3)),
        commentsIds='<w16cid:commentId w16cid:paraId="00000001" w16cid:durableId="7777AAAA"/>',
        commentsExtensible='<w16cex:commentExtensible w16cex:durableId="7777AAAA"/>',
        people='<w15:person w15:author="lexsmith"/>',
    )
    out = tmp_path / "out.docx"
    write_comments(source, [Comment(0, 5, words) for words in second], out)
    assert [c.text for c in docx.Document(out).comments] == ["No.", "Why not?", *second]
    assert commented_spans(out) == [PAY, PAY, *["Buyer"] * len(second)]
    written = all_text(out)
    assert not any(trace in written for trace in ("weak point", "00000001", "7777AAAA", "w15:author"))
    assert 'w15:paraId="00000003" w15:paraIdParent="00000002"' in written
    assert zipfile.ZipFile(out).comment == b"lexsmith"


def test_comments_stay_out_of_places_where_word_ignores_them(tmp_path):
    source = write_package(
        tmp_path / "in.docx",
        paragraph(run(PAY) + text_box("Fees may rise."))
        + '<w:altChunk r:id="terms.txt"/>'
        + section(header1="default", footer1="default"),
        files={"terms.txt": "Seller may audit."},
        header1=paragraph("Seller may leave."),
        footer1=paragraph("Buyer must insure."),
    )
    out = tmp_path / "out.docx"
    sentences = [s for s in read_document(source).sentences if not s.is_heading]
    write_comments(source, [Comment(s.start, s.end, "Why?") for s in sentences], out)
    assert [c.text.splitlines()[0] for c in docx.Document(out).comments] == [
        "Why?",
        "In a text box: “Fees may rise.”",
        "In another part of the file: “Seller may audit.”",
        "In the header: “Seller may leave.”",
        "In the footer: “Buyer must insure.”",
    ]
    body = etree.fromstring(zipfile.ZipFile(out).read("word/document.xml"))
    references = list(body.iter("{*}commentReference"))
    assert len(references) == 5
    assert not any(list(each.iterancestors("{*}txbxContent")) for each in references)
    assert read_document(out).text == read_document(source).text
