"""Reading a DOCX file as it was before its tracked changes."""

from lexsmith.documents.word.package import Element, Package, child, qualified, tag

_OPPOSITES = {
    "ins": "del", "del": "ins", "moveTo": "moveFrom", "moveFrom": "moveTo", "cellIns": "cellDel",
    "cellDel": "cellIns", "delText": "t", "delInstrText": "instrText",
}  # fmt: skip
_FORMATTING = ("rPrChange", "pPrChange", "tblPrChange", "sectPrChange")
# A record of earlier formatting leaves these out, since they are tracked by themselves.
_KEPT = frozenset({*_OPPOSITES, "rPr", "sectPr", "headerReference", "footerReference"})


def reject_changes(package: Package) -> bool:
    """Turn each change into its opposite, so that the reader, which accepts all, undoes them.

    Returns whether there were any. The package is then only fit to be read.
    """
    definitions = [package.related(package.main, kind) for kind in ("styles", "numbering")]
    names = [f"{{*}}{name}" for name in (*_OPPOSITES, *_FORMATTING)]
    roots = [*package.stories(), *(package.xml(part) for part in definitions if part)]
    changes = [change for root in roots for change in root.iter(*names)]
    for change in changes:
        name, holder = tag(change), change.getparent()
        if name in _FORMATTING:
            _restore(holder, child(change, name.removesuffix("Change")))
        elif name == "ins" and tag(holder) == "numPr":
            holder.clear()
        else:
            change.tag = qualified(change, _OPPOSITES[name])
    return bool(changes)


def _restore(properties: Element | None, earlier: Element | None) -> None:
    if properties is not None and earlier is not None:
        kept = [setting for setting in properties if tag(setting) in _KEPT]
        properties[:] = kept + [setting for setting in earlier if tag(setting) not in _KEPT]
