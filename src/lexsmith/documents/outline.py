"""Which clauses are open at each point of a document."""

from dataclasses import dataclass

from lexsmith.documents.markers import Marker

_MAX_DEPTH = 12


@dataclass
class Clause:
    marker: Marker
    level: int | None
    alphabet: str = ""
    position: int = 0
    nested: bool = False
    """Cited through the clause above it, as `(a)` is and `9.1` is not."""
    look: str = ""
    """How its first words are written, which the clauses of one list tend to share."""
    heading: str | None = None
    lead_in: str | None = None


class Outline:
    def __init__(self) -> None:
        self.clauses: list[Clause] = []
        self.last_numbers: tuple[int, ...] = ()

    def citation(self) -> str | None:
        cited = ""
        for clause in self.clauses:
            marker = clause.marker
            if marker.rank == "bullet":
                continue
            if not clause.nested or not cited:
                cited = marker.label
            else:
                cited += marker.label if marker.shape == "()" else f"({marker.value or marker.label})"
        return cited or None

    def heading(self) -> str | None:
        return next((clause.heading for clause in reversed(self.clauses) if clause.heading), None)

    def expects(self, marker: Marker) -> bool:
        """Whether the marker begins a list or carries one on."""
        if marker.rank == "decimal":
            return marker.numbers in ((1,), (1, 1)) or _follows(self.last_numbers, marker.numbers)
        return 1 in marker.readings().values() or self._continued(marker, None) is not None

    def open(
        self, marker: Marker, level: int | None, introduced: bool, look: str
    ) -> tuple[Clause, Clause | None]:
        """Begin a clause, and return it with the sibling that it follows, if any.

        `introduced` says that the words just before it announce a list.
        """
        clause = Clause(marker, level, look=look)
        if marker.rank == "decimal" and not self._is_list_number(clause, introduced):
            depth = self._place_decimal(marker)
        elif marker.rank in ("attachment", "division"):
            depth = self._place_named(marker)
        else:
            depth = self._place_item(clause, introduced)
        depth = min(depth, _MAX_DEPTH)
        before = self.clauses[depth] if depth < len(self.clauses) else None
        self.clauses[depth:] = [clause]
        is_sibling = before and (before.marker.rank, before.alphabet) == (marker.rank, clause.alphabet)
        return clause, before if is_sibling else None

    def _is_list_number(self, clause: Clause, introduced: bool) -> bool:
        """Whether `2.` counts the items of a list inside a clause, rather than the clauses."""
        marker, level = clause.marker, clause.level
        if len(marker.numbers) > 1 or marker.shape not in ("", ".", "、", "．") or "." in marker.value:
            return False
        if level:
            return any(above.marker.rank == "decimal" for above in self.clauses)
        if marker.numbers == (1,):
            ranks = {above.marker.rank for above in self.clauses}
            if "decimal" not in ranks and any(above.alphabet in ("I", "一", "壹") for above in self.clauses):
                return True
            return introduced and bool(ranks & {"decimal", "division"})
        continued = self._continued(marker, level)
        if not continued:
            return False
        return self.clauses[continued[0]].look == clause.look or not _follows(
            self.last_numbers, marker.numbers
        )

    def _place_decimal(self, marker: Marker) -> int:
        numbers = self.last_numbers = marker.numbers
        for depth, clause in enumerate(self.clauses):
            if clause.marker.rank in ("attachment", "division"):
                if clause.marker.shape != "[":
                    continue
            elif clause.marker.rank == "decimal" and not clause.nested:
                above = clause.marker.numbers
                if len(above) < len(numbers) and numbers[: len(above)] == above:
                    continue
            return depth
        return len(self.clauses)

    def _place_named(self, marker: Marker) -> int:
        if marker.value.isdecimal() and marker.shape == "article":
            self.last_numbers = (int(marker.value),)
        if marker.rank == "attachment" or marker.shape == "[":
            return 0
        for depth, clause in enumerate(self.clauses):
            if clause.marker.rank not in ("attachment", "division") or clause.marker.shape == marker.shape:
                return depth
        return len(self.clauses)

    def _place_item(self, clause: Clause, introduced: bool) -> int:
        marker = clause.marker
        clause.nested = True
        readings = {"•" + marker.label: 0} if marker.rank == "bullet" else marker.readings()
        clause.alphabet, clause.position = min(readings.items(), key=lambda reading: reading[1])
        # After "(h) ... as follows:", "(i)" is a numeral.
        if not (introduced and clause.position == 1) and (found := self._continued(marker, clause.level)):
            depth, clause.alphabet = found
            clause.position = readings[clause.alphabet]
            return depth
        for depth in reversed(range(len(self.clauses))):
            other = self.clauses[depth]
            if (other.alphabet, other.marker.shape, other.level) == (
                clause.alphabet,
                marker.shape,
                clause.level,
            ):
                return len(self.clauses) if introduced and clause.position == 1 else depth
        if clause.alphabet in ("I", "一", "壹") and marker.shape != "()" and not introduced:
            return sum(
                other.marker.rank in ("attachment", "division") or other.alphabet in ("壹", "甲")
                for other in self.clauses
            )
        return len(self.clauses)

    def _continued(self, marker: Marker, level: int | None) -> tuple[int, str] | None:
        """The depth and alphabet of the innermost open list in which the marker comes next."""
        if marker.rank == "bullet":
            return None
        readings = marker.readings()
        for depth in reversed(range(len(self.clauses))):
            other = self.clauses[depth]
            same_list = other.marker.shape == marker.shape and (
                None in (level, other.level) or level == other.level
            )
            if same_list and readings.get(other.alphabet) == other.position + 1:
                return depth, other.alphabet
        return None


def _follows(before: tuple[int, ...], after: tuple[int, ...]) -> bool:
    """Whether `after` can be the next clause: 3.2 is followed by 3.2.1, 3.3, 4 or 4.1."""
    for depth, number in enumerate(after):
        previous = before[depth] if depth < len(before) else 0
        if number != previous:
            return number == previous + 1 and all(deeper == 1 for deeper in after[depth + 1 :])
    return False
