from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st
from indictment_texts import indictment, parse

from lexsmith import InputError
from lexsmith.indictments.parsing import parse_indictment
from lexsmith.indictments.sections import find_indictments
from lexsmith.indictments.text import compact

PIECES = [
    *"第 1 一、 ( 「 核 被告 被告因 甲○○ 住臺北 公司 案經 修正前之 第1條、 第1項、 附表 所為 按".split(),
    *"違反刑法第1條 犯某法第9條, 法(下稱某法) 檢察官起訴書被告 證據 。".split(),
    " ",
    "\n",
]
PLACES = ["parties", "opening", "facts", "charging", "closing"]


def parse_all(text):
    compacted = compact(text)
    found = []
    with suppress(InputError):
        found += [parse_indictment(compacted, span) for span in find_indictments(compacted)]
    return found


@given(st.sampled_from(PLACES), st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_a_whole_record_or_an_input_error(place, text):
    for parsed in parse_all(indictment(**{place: text})):
        assert parsed.defendants and parsed.charge and parsed.articles
        assert parsed.facts and "核被告所為" not in parsed.facts


@given(st.lists(st.tuples(st.integers(0, 400), st.sampled_from([" ", "　", "\t", "\u200b"])), max_size=40))
def test_stray_spaces_change_no_label(insertions):
    text = indictment("核被告所為，係犯刑法第三百二十條第一項、同法第一八五條之三之罪嫌。")
    clean = parse(text)
    for position, space in insertions:
        text = text[:position] + space + text[position:]
    spaced = parse(text)
    assert (spaced.defendants, spaced.charge, spaced.articles) == (
        clean.defendants,
        clean.charge,
        clean.articles,
    )
