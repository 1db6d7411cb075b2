"""Word's markup for the less common parts of a document, and packages that hold them."""

import re
import zipfile

from document_files import paragraph, run
from lxml import etree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": f"{_OFFICE}/relationships",
    "m": f"{_OFFICE}/math",
    "o": "urn:schemas-microsoft-com:office:office",
    "v": "urn:schemas-microsoft-com:vml",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "dgm": "http://schemas.openxmlformats.org/drawingml/2006/diagram",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
    "w15": "http://schemas.microsoft.com/office/word/2012/wordml",
    "w16cid": "http://schemas.microsoft.com/office/word/2016/wordml/cid",
    "w16cex": "http://schemas.microsoft.com/office/word/2018/wordml/cex",
}
XMLNS = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items())
_ROOTS = {
    "header": "w:hdr",
    "footer": "w:ftr",
    "commentsExtended": "w15:commentsEx",
    "commentsIds": "w16cid:commentsIds",
    "commentsExtensible": "w16cex:commentsExtensible",
    "people": "w15:people",
}


def write_package(path, body, files=None, file_kind="aFChunk", **parts):
    """A part such as `footer2`, or one of the `files`, is linked under its own name."""
    files = files or {}
    kinds = {name: name.rstrip("0123456789") for name in parts}
    targets = [(name, kind, f"{name}.xml") for name, kind in kinds.items()]
    targets += [(name, file_kind, name) for name in files]

    def links(entries):
        listed = "".join(
            f'<Relationship Id="{name}" Type="{_OFFICE}/relationships/{kind}" Target="{target}"/>'
            for name, kind, target in entries
        )
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{listed}</Relationships>'

    overrides = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{_TYPE}.{kind}+xml"/>'
        for name, kind in {"document": "document.main", **kinds}.items()
    )
    overrides += "".join(f'<Override PartName="/word/{name}" ContentType="text/plain"/>' for name in files)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="rels" '
            f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{overrides}</Types>',
        )
        archive.writestr("_rels/.rels", links([("main", "officeDocument", "word/document.xml")]))
        archive.writestr("word/_rels/document.xml.rels", links(targets))
        for name, content in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            root = _ROOTS.get(kinds.get(name), f"w:{name}")
            archive.writestr(f"word/{name}.xml", f"<{root} {XMLNS}>{content}</{root}>")
        for name, content in files.items():
            archive.writestr(f"word/{name}", content)
    return path


def level(depth, kind, pattern, extra=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>{extra}'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
    )


def definition(number, *levels):
    return f'<w:abstractNum w:abstractNumId="{number}">{"".join(levels)}</w:abstractNum>'


def instance(number, of, overrides=""):
    return f'<w:num w:numId="{number}"><w:abstractNumId w:val="{of}"/>{overrides}</w:num>'


def in_list(number, depth=0):
    return f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number}"/></w:numPr>'


def style(name, kind, formatting="", based_on=None, extra=""):
    parent = f'<w:basedOn w:val="{based_on}"/>' if based_on else ""
    return (
        f'<w:style w:type="{kind}" w:styleId="{name}"><w:name w:val="{name}"/>{parent}'
        f"<w:rPr>{formatting}</w:rPr>{extra}</w:style>"
    )


def field(code, result=None, form=""):
    data = f"<w:ffData>{form}</w:ffData>" if form else ""
    stored = "" if result is None else f'<w:r><w:fldChar w:fldCharType="separate"/></w:r>{run(result)}'
    return (
        f'<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r>'
        f'<w:r><w:instrText xml:space="preserve"> {code} </w:instrText></w:r>{stored}'
        '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def table(*rows, properties=""):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    grid = '<w:gridCol w:w="4000"/>' * len(rows[0])
    return (
        f"<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
        f"{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"
    )


def control(content, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def text_box(content, formatting=""):
    return (
        f'<w:r><w:rPr>{formatting}</w:rPr><w:pict><v:shape style="width:300pt;height:40pt"><v:textbox>'
        f"<w:txbxContent>{paragraph(content)}</w:txbxContent></v:textbox></v:shape></w:pict></w:r>"
    )


def section(extra="", **margins):
    """Such as `footer1="default"`."""
    references = (
        f'<w:{name[:6]}Reference w:type="{pages}" r:id="{name}"/>' for name, pages in margins.items()
    )
    return f"<w:sectPr>{''.join(references)}{extra}</w:sectPr>"


def tracked(kind, content, number=1):
    if kind == "del":
        content = content.replace("<w:t ", "<w:delText ").replace("</w:t>", "</w:delText>")
    return f'<w:{kind} w:id="{number}" w:author="Buyer" w:date="2026-01-05T09:00:00Z">{content}</w:{kind}>'


def name(element):
    return etree.QName(element).localname


def is_ours(element):
    return element is not None and element.get(f"{W}author") == "lexsmith"


def with_ours_rejected(path):
    """Each character with its formatting and all that encloses it, worked out apart from the product."""

    def described(element):
        ignored = (f"{W}id", "{http://www.w3.org/XML/1998/namespace}space")
        return name(element), sorted(item for item in element.items() if item[0] not in ignored)

    def formatting(properties):
        if properties is None:
            return []
        if is_ours(earlier := properties.find(f"{W}pPrChange")):
            properties[:] = [*earlier[0], *(each for each in properties if name(each) in ("rPr", "sectPr"))]
        settings = [each for each in properties.iterdescendants() if not is_ours(each)]
        return [described(each) for each in settings if name(each) != "rPr"]

    def walk(element, around):
        kind = name(element)
        if kind in ("rPr", "pPr") or kind.startswith("comment") or (kind == "ins" and is_ours(element)):
            return
        if kind in ("t", "delText", "instrText", "delInstrText"):
            yield from ((sign, "nstr" in kind, around) for sign in element.text or "")
            return
        if kind == "r":
            around = [*around, formatting(element.find(f"{W}rPr"))]
        elif kind != "p" and not is_ours(element):
            around = [*around, described(element)]
            if not len(element):
                yield around
        for inner in element:
            yield from walk(inner, around)
        if kind == "p" and not is_ours(element.find(f"{W}pPr/{W}rPr/{W}ins")):
            yield "¶", formatting(element.find(f"{W}pPr")), around
        elif kind == "p":
            assert next(element.itersiblings(f"{W}p", f"{W}tbl")).tag == f"{W}p"

    with zipfile.ZipFile(path) as archive:
        parts = sorted(part for part in archive.namelist() if re.match(r"word/(document|foot|head)", part))
        return [list(walk(etree.fromstring(archive.read(part)), [])) for part in parts]
