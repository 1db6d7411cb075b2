import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexsmith.documents.numerals import chinese
from lexsmith.indictments.citations import Article, find_citations, read_number
from lexsmith.indictments.laws import LawNames
from lexsmith.indictments.text import compact

LAWS = ["刑法", "藥事法", "入出國及移民法", "組織犯罪防制條例", "全民健康保險法", "某某管理條例"]


def digit_by_digit(digits):
    return lambda number: str(number).translate(str.maketrans("0123456789", digits))


CHINESE_STYLES = [
    chinese,
    digit_by_digit("○一二三四五六七八九"),
    lambda number: chinese(number).replace("百一十", "百十").replace("二十", "廿").replace("三十", "卅"),
    lambda number: chinese(number).translate(
        str.maketrans("一二三四五六七八九十百", "壹貳參肆伍陸柒捌玖拾佰")
    ),
]
STYLES = [str, digit_by_digit("０１２３４５６７８９"), *CHINESE_STYLES]


def cited(text):
    folded = compact(text).folded
    return [article for citation in find_citations(folded, LawNames(folded)) for article in citation.articles]


@pytest.mark.parametrize("style", STYLES)
def test_every_article_number_is_read_back(style):
    assert [read_number(style(number)) for number in range(1, 1000)] == list(range(1, 1000))


@st.composite
def citation_lists(draw):
    """A list as a prosecutor may write it, and the articles that it means."""
    text, articles = "係犯", []
    for _ in range(draw(st.integers(1, 5))):
        law = draw(st.sampled_from(LAWS))
        number = draw(st.integers(1, 363 if law == "刑法" else 180))
        inserted = draw(st.none() | st.integers(1, 9))
        style = draw(st.sampled_from(STYLES))
        small = chinese if style in CHINESE_STYLES else style
        is_same = articles and articles[-1].law == law
        name = draw(st.sampled_from([law, "", "同法"])) if is_same else law
        forms = ["第{}條之{}", "第{}-{}條", "第 {} 之 {} 條"] if inserted else ["第{}條", "第 {}\n條"]
        text += draw(st.sampled_from(["、", "及", "，暨"])) if articles else ""
        text += draw(st.sampled_from(["", "修正前", "108年5月29日修正前之"])) + name
        text += draw(st.sampled_from(forms)).format(style(number), small(inserted or 0))
        text += draw(st.sampled_from(["", "第1項", "第1項第2、3款", "第二項前段", "之一般洗錢罪嫌"]))
        articles.append(Article(law, number, inserted))
    return text, articles


@given(citation_lists())
def test_a_list_gives_its_articles_however_it_is_written(case):
    text, articles = case
    assert cited(text) == articles


@given(st.text("第條之項款、及-同法刑例犯修正前十一百○13", max_size=60))
def test_citations_never_overlap(text):
    spans = [(citation.start, citation.end) for citation in find_citations(text, LawNames(text))]
    offsets = [offset for span in spans for offset in span]
    assert offsets == sorted(offsets)


def test_things_counted_in_條_are_not_articles():
    assert cited("竊得金項鍊1條、香菸2條及電線三條，符合第2條件") == []


def test_laws_outside_the_built_in_list_are_recognised_by_form(shared_data):
    names = (shared_data / "indictments" / "law_names.txt").read_text(encoding="utf-8").split()
    statutes = [name for name in names if name.endswith(("法", "條例")) and not name.startswith("中華民國")]
    right = [name for name in statutes if cited(f"係犯{name}第5條之罪嫌") == [Article(name, 5)]]
    assert len(right) > 0.98 * len(statutes)
