from pathlib import Path

import pytest
from indictment_texts import CLOSING, indictment, layouts, parse, short

from lexsmith import InputError

LINES = Path(__file__).with_name("charging_sentences.txt").read_text(encoding="utf-8").splitlines()
CASES = {f"line{number}": line.split(" => ") for number, line in enumerate(LINES, 1) if " => " in line}


@pytest.mark.parametrize(("charging", "expected"), CASES.values(), ids=CASES)
def test_articles_charged(charging, expected):
    assert [short(parse(text).articles) for text in layouts(indictment(charging))] == [expected] * 3


def test_general_articles_are_kept_on_request_whether_charged_or_applied():
    text = indictment(
        "按刑法第13條定有明文。核被告所為，係犯刑法第30條第1項、第339條第1項之罪嫌。"
        "請依刑法第47條第1項加重其刑，並依同法第38條之1、第219條沒收。"
    )
    assert short(parse(text).articles) == "339"
    assert short(parse(text, general_articles=True).articles) == "30 339 47 38-1"


def test_an_article_without_a_law_belongs_to_the_law_of_the_charge():
    text = indictment("核被告所為，係犯同條例第10條之罪嫌。").replace("因竊盜", "因違反毒品危害防制條例")
    assert short(parse(text).articles) == "毒品危害防制條例10"


def test_articles_charged_by_reference_to_a_table():
    table = "附表\n編號\n所犯法條\n1\n刑法第320條第1項\n2\n刑法第354條\n"
    for closing in (CLOSING + table, CLOSING.replace("附錄", table + "附錄")):
        text = indictment("核被告所為，係犯如附表所示之罪嫌。", closing=closing)
        assert short(parse(text).articles) == "320 354"


@pytest.mark.parametrize(
    "closing", ["", "附錄本案所犯法條全文\n刑法第329條", "所犯法條：刑法第329條\n犯前項之罪者，處罰。"]
)
def test_appended_statute_text_without_a_closing_formula(closing):
    assert short(parse(indictment(closing=closing)).articles) == "320"


def test_appended_statute_text_is_no_substitute_for_a_charge():
    with pytest.raises(InputError, match="no offence is charged"):
        parse(indictment("被告犯嫌堪以認定。"))


@pytest.mark.parametrize(
    "allegation",
    [
        "告訴人另稱被告於同日揚言報復，亦涉犯刑法第305條之恐嚇罪嫌。",
        "告訴人丙○○於偵查中具狀主張，被告所為係犯刑法第305條、第309條之罪嫌。",
        "告訴人指訴被告揚言報復。是被告另涉犯刑法第305條之恐嚇罪嫌。",
        "告訴意旨略以：被告揚言報復。核被告此部分所為，係犯刑法第305條之罪嫌。",
        "被告另涉犯刑法第305條之恐嚇罪嫌。",
    ],
)
@pytest.mark.parametrize(
    "ending", ["爰不另為不起訴之處分。", "應認其此部分罪嫌尚有不足。", "自難以該罪相繩。"]
)
def test_an_allegation_that_is_dropped_much_later_is_no_charge(allegation, ending):
    discussion = "惟查，在場證人均未聽聞其事，錄影亦無聲音可辨。" * 40
    text = indictment(f"核被告所為，係犯刑法第277條之罪嫌。{allegation}{discussion}{ending}")
    assert [short(parse(each).articles) for each in layouts(text)] == ["277"] * 3
