"""What a DOCX file's sections decide: their headers and footers, their notes' numbers, and new pages."""

from collections.abc import Iterable, Iterator

from lexsmith.documents.numerals import format_number
from lexsmith.documents.word.package import Element, Package, attribute, child, integer, is_on, tag
from lexsmith.documents.word.runs import NoteCall


class Sections:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._properties: list[Element | None] = []
        settings = package.related(package.main, "settings")
        self._settings = package.xml(settings) if settings else None

    def add(self, properties: Element | None) -> None:
        self._properties.append(properties)

    def margins_in_use(self, name: str) -> Iterator[str]:
        """The `header` or `footer` parts. Files also keep some that have been turned off."""
        has_even_pages = is_on(child(self._settings, "evenAndOddHeaders"))
        parts: dict[str, str | None] = {}
        for section in self._properties:
            for reference in () if section is None else section.iterchildren(f"{{*}}{name}Reference"):
                parts[attribute(reference, "type") or "default"] = self._package.linked(reference)
            in_use = {"first": is_on(child(section, "titlePg")), "default": True, "even": has_even_pages}
            yield from (part for pages, is_used in in_use.items() if is_used and (part := parts.get(pages)))

    def note_marks(self, calls: Iterable[NoteCall]) -> list[tuple[NoteCall, str]]:
        """The calls are all to footnotes, or all to endnotes."""
        marks, count, last = [], 0, None
        for call in calls:
            if call.mark is not None:
                marks.append((call, call.mark or "*"))
                continue
            rules = child(self._properties[call.section], f"{call.kind}Pr")
            if rules is None:
                rules = child(self._settings, f"{call.kind}Pr")
            restart = attribute(child(rules, "numRestart"))
            if (
                last is None
                or (restart == "eachSect" and call.section != last.section)
                or (restart == "eachPage" and call.page != last.page)
            ):
                count = (integer(child(rules, "numStart")) or 1) - 1
            count, last = count + 1, call
            default = "decimal" if call.kind == "footnote" else "lowerRoman"
            marks.append((call, format_number(count, attribute(child(rules, "numFmt")) or default)))
        return marks


def next_section_turns_page(paragraph: Element) -> bool:
    """How a section begins is stated in its own properties, which stand at its end."""
    for later in paragraph.itersiblings():
        section = later if tag(later) == "sectPr" else child(later, "pPr", "sectPr")
        if section is not None:
            return attribute(child(section, "type")) not in ("continuous", "nextColumn")
    return False
