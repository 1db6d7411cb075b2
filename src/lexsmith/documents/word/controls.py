"""Content controls that show something other than the text stored in them."""

import re

from lexsmith.documents.word.package import Element, Package, attribute, child, inside, is_on

_STEP = re.compile(r"/(?:[\w.-]+:)?([^\W\d][\w.-]*)(?:\[(\d{1,6})\])?")


def displayed_values(package: Package) -> dict[Element, str]:
    """What stands in place of each text element of such a control, or of the control if it is empty."""
    values: dict[Element, str] = {}
    for story in package.stories():
        for control in story.iter("{*}sdt"):
            value = _value(package, child(control, "sdtPr"))
            if value is None or next(control.iter("{*}del", "{*}ins"), None) is not None:
                continue
            texts = list(inside(control, ("t", "sym")))
            if "".join(text.text or "" for text in texts).split() != value.replace("\n", "").split():
                values |= dict.fromkeys(texts, "") | {texts[0] if texts else control: value}
    return values


def _value(package: Package, properties: Element | None) -> str | None:
    bound = _bound_value(package, child(properties, "dataBinding"))
    # A tick box may be drawn with any character of any font.
    if (box := child(properties, "checkbox")) is not None:
        return "☒" if (bound in ("1", "true") if bound else is_on(child(box, "checked"))) else "☐"
    if not bound:
        return None
    for kind in ("dropDownList", "comboBox"):
        if (choices := child(properties, kind)) is not None:
            labels = {attribute(choice, "value"): attribute(choice, "displayText") for choice in choices}
            return labels.get(bound) or bound
    return bound if child(properties, "text") is not None else None


def _bound_value(package: Package, binding: Element | None) -> str | None:
    """Programs fill in a template by changing only its data, which Word shows once the file is opened."""
    path = attribute(binding, "xpath") or ""
    if not path or _STEP.sub("", path):
        return None
    for kind, part in package.links(package.main).values():
        description = package.related(part, "customXmlProps") if part and kind == "customXml" else None
        if not part or not description:
            continue
        store = attribute(package.xml(description), "itemID") or ""
        if store.upper() == (attribute(binding, "storeItemID") or "").upper():
            steps = (f"/{{*}}{name}[{int(place or 1) or 1}]" for name, place in _STEP.findall(path)[1:])
            return package.xml(part).findtext(f".{''.join(steps)}")
    return None
