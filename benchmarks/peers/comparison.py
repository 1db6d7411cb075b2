"""One row of the table."""

from typing import NamedTuple


class Side(NamedTuple):
    name: str
    rate: float
    quality: str


class Comparison(NamedTuple):
    unit: str
    ours: Side
    peer: Side

    def row(self):
        ours, peer = self.ours, self.peer
        rates = [f"{rate:,.0f}" if rate >= 100 else f"{rate:.3g}" for rate in (ours.rate, peer.rate)]
        ratio = f"{ours.rate / peer.rate:.3g}"
        cells = [ours.name, peer.name, self.unit, *rates, ratio, ours.quality, peer.quality]
        return "| " + " | ".join(cells) + " |"


HEADER = "| lexsmith | peer | unit | ours | peer's | ratio | our quality | peer's |\n" + "|---" * 8 + "|"
