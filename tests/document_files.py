"""Small DOCX and PDF files, written as the formats' own markup."""

import zipfile

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_RELATIONSHIP = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def write_docx(path, body, **parts):
    """`parts` gives the content of others, such as `numbering`, `styles` and `footnotes`."""

    def links(targets):
        entries = (
            f'<Relationship Id="{kind}" Type="{_RELATIONSHIP}/{kind}" Target="{to}"/>' for kind, to in targets
        )
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(entries)}</Relationships>'

    types = {"document": "document.main", **{name: name for name in parts}}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{_PACKAGE}/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            + "".join(
                f'<Override PartName="/word/{n}.xml" ContentType="{_TYPE}.{t}+xml"/>'
                for n, t in types.items()
            )
            + "</Types>",
        )
        archive.writestr("_rels/.rels", links([("officeDocument", "word/document.xml")]))
        archive.writestr("word/_rels/document.xml.rels", links((name, f"{name}.xml") for name in parts))
        for name, content in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {W}>{content}</w:{name}>")
    return path


def text_at(x, y, words, size=11, font="F", turn="1 0 0 1"):
    """The fonts are F (Helvetica), M (Courier, 6.6 points a letter at this size) and S (Symbol)."""
    escaped = words.replace("(", r"\(").replace(")", r"\)")
    return f"BT /{font} {size} Tf {turn} {x} {y} Tm ({escaped}) Tj ET\n"


def lines(*texts, x=72, top=720, font="F"):
    return "".join(text_at(x, top - 14 * row, words, font=font) for row, words in enumerate(texts) if words)


SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q\n"


def write_pdf(path, *pages, trailer="", font="", page="", annotations=(), form=""):
    """`page` adds entries to each page. Annotations go on the first, and with a `form` are its fields."""
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    added = " ".join(f"{3 + 2 * len(pages) + number} 0 R" for number in range(len(annotations)))
    fields = f"/AcroForm<</Fields[{added}]{form}>>" if form else ""
    objects = [f"<</Type/Catalog/Pages 2 0 R{fields}>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    fonts = "".join(
        f"/{name}<</Type/Font/Subtype/Type1/BaseFont/{face}>>"
        for name, face in (("F", f"Helvetica{font}"), ("M", "Courier"), ("S", "Symbol"))
    )
    for number, content in enumerate(pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R{page}"
            f"/Annots[{'' if number else added}]/Resources<</Font<<{fonts}>>"
            "/ExtGState<</Clear<</ca 0>>/Marker<</BM/Multiply>>>>>>>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    objects += [f"<</Type/Annot{annotation}>>" for annotation in annotations]
    data, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    data += (
        f"xref\n0 {size}\n{table}trailer<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(data)}\n%%EOF"
    )
    path.write_bytes(data.encode("latin-1"))
    return path
