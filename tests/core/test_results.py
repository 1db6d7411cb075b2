import json
from dataclasses import dataclass

from lexsmith.core.results import Result


@dataclass(frozen=True)
class Found(Result):
    texts: tuple

    def _headline(self):
        return f"{len(self.texts)} <texts>"

    def _rows(self):
        return ({"<text>": text, "words": tuple(text.split())} for text in self.texts)

    def _column_names(self):
        return ["<text>"]


def test_a_long_result_is_shown_briefly_and_as_text():
    result = Found(("<script>alert(1)</script> " * 500,) * 1000)
    page = result._repr_html_()
    assert repr(result) == "<Found: 1000 <texts>>"
    assert "&lt;script&gt;" in page and "<script" not in page and "<text" not in page and len(page) < 30_000


def test_frames():
    assert Found(("a b",)).to_frame().to_dicts() == [{"<text>": "a b", "words": ["a", "b"]}]
    assert Found(("a b",)).to_frame("pandas").to_dict("records") == [{"<text>": "a b", "words": ["a", "b"]}]
    assert Found(()).to_frame().columns == ["<text>"]


def test_a_result_may_be_a_dict():
    class Scores(dict, Result):
        def _headline(self):
            return "F1 0.5"

    assert (json.dumps(Scores(f1=0.5)), repr(Scores())) == ('{"f1": 0.5}', "<Scores: F1 0.5>")
