import pytest
from indictment_texts import FACTS, indictment, layouts, parse, short

from lexsmith import InputError

ENDING = "，業經偵查終結，認應提起公訴，茲將犯罪事實及證據並所犯法條分敘如下："
PARTICULARS = (
    "　男　40歲（民國00年0月0日生）\n　　住臺北市○○區○○路0段00號5樓之2\n"
    "　　國民身分證統一編號：Z000000000號\n"
)
NAMED = "一、甲○○、乙○○、王小明、林一、歐陽小華及王居正共同為之。"


@pytest.mark.parametrize(
    ("cause", "charge"),
    [
        ("上列被告因公共危險案件", "公共危險"),
        ("上列被告等因詐欺等案件", "詐欺"),
        ("上列被告2人因竊盜、毀損等案件", "竊盜"),
        ("上開被告因犯過失傷害罪案件", "過失傷害"),
        ("右列被告因違反毒品危害防治條例案件", "毒品危害防制條例"),
        ("上列被告因違反兒童及少年性剝削防制條例等案件", "兒童及少年性剝削防制條例"),
        ("上列被告因詐欺及違反洗錢防制法案件", "詐欺"),
        ("上列被告因違反保護令案件", "違反保護令"),
        ("上列被告因家庭暴力之傷害案件", "家庭暴力之傷害"),
        ("上列被告違反商標法案件", "商標法"),
        ("上列被告因涉嫌賭博案", "賭博"),
        ("上列被告甲○○因竊盜案件", "竊盜"),
        ("上列被告因違反少年事件處理法案件", "少年事件處理法"),
        ("上列被告因違反修正前洗錢防制法案件", "洗錢防制法"),
        ("上列被告因違反113年7月31日修正公布前之洗錢防制法等案件", "洗錢防制法"),
        ("上列被告因犯修正前業務過失傷害案件", "業務過失傷害"),
        ("上列被告因違反行為時藥事法案件", "藥事法"),
        ("上列被告侵占案件", "侵占"),
        ("被告因妨害自由（家暴）案件", "妨害自由"),
    ],
)
def test_charge(cause, charge):
    for text in layouts(indictment(opening=cause + ENDING)):
        parsed = parse(text)
        assert (parsed.charge, parsed.defendants) == (charge, ("甲○○",))


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"facts_heading": "犯　罪　事　實", "evidence_heading": "證　據　並　所　犯　法　條"},
        {"facts_heading": "壹、犯罪事實：", "evidence_heading": "貳、證據及所犯法條："},
        {"facts_heading": "事　　實", "evidence_heading": "証據並所犯法條"},
        {"facts_heading": "【犯罪事實】", "evidence_heading": "【證據並所犯法條】"},
        {"facts_heading": "", "evidence_heading": "證據清單暨所犯法條"},
        {"evidence_heading": "三、證據：被告之自白。\n四、所犯法條："},
        {"evidence_heading": "證據清單及待證事實\n編號\n1\n被告之自白。\n所犯法條"},
        {"evidence_heading": "所犯法條"},
        {"evidence_heading": "一、上開犯罪事實，業據被告坦承。"},
        {"evidence_heading": ""},
        {"opening": "上列被告因竊盜案件，已經偵查終結，茲將「犯罪事實」及「證據並所犯法條」分述如下："},
        {"opening": "上列被告因竊盜案件，業經偵查終結，茲敘述犯罪事實及證據並所犯法條如左："},
        {"opening": "上列被告因竊盜案件，業經偵查終結，認應提起公訴。"},
        {"opening": "上列被告因竊盜案件，業經偵查終結，茲將犯罪事實、證據及所犯法條分敘於後"},
        {
            "title": "臺灣某某地方檢察署檢察官追加起訴書 110年度偵字第2號",
            "opening": "上列被告因竊盜案件，業經偵查終結，認與貴院審理之110年度易字第1號案件相牽連，"
            "應追加起訴，茲將犯罪事實及證據並所犯法條分敘如下：",
        },
        {"opening": "上列被告因竊盜案業經偵查終結，認應提起公訴。茲將「犯罪事實」及證據分敘如下："},
        {"title": ""},
    ],
)
def test_facts_lie_between_the_headings(parts):
    for text in layouts(indictment(**parts)):
        parsed = parse(text)
        assert (parsed.facts, short(parsed.articles)) == (FACTS.replace("\n", ""), "320")


def test_facts_may_quote_a_heading_or_cite_an_article():
    facts = "一、甲○○（涉刑法第354條，另案偵辦）取走如證據並所犯法條欄所示之iPhone 12，湮滅證據：照片。"
    parsed = parse(indictment(facts=facts))
    assert (parsed.facts, short(parsed.articles)) == (facts, "320")


def test_page_labels_and_look_alike_characters_are_cleaned():
    parsed = parse(indictment(facts="⼀、甲○○\u200b於某\n第 1 頁，共 2 頁\n\uf9da竊取。"))
    assert parsed.facts == "一、甲○○於某栗竊取。"


@pytest.mark.parametrize(
    ("parties", "names"),
    [
        ("被　告　甲○○\n\n\n　　　乙○○", "甲○○ 乙○○"),
        ("被　告　王小明\n　　　林　一\n　　　歐陽小華", "王小明 林一 歐陽小華"),
        ("被　告：王小明、王居正", "王小明 王居正"),
        ("被　告　陳ＯＯ\n　　　李○華\n　　　張OO", "陳ＯＯ 李○華 張OO"),
        (f"被　告　甲○○{PARTICULARS}　　　王小明{PARTICULARS}被　告　林一{PARTICULARS}", "甲○○ 王小明 林一"),
        (
            f"被　告　王居正（原名王大同）{PARTICULARS}（另案在監執行中）\n　　戊○○{PARTICULARS}",
            "王居正 戊○○",
        ),
        (
            f"被　告　甲○○{PARTICULARS}上　一　人\n選任辯護人　己○○律師\n　　庚○○律師\n被　告　乙○○",
            "甲○○ 乙○○",
        ),
        (f"被　告　甲○○\n選任辯護人　己○○律師（法律扶助）\n　　乙○○{PARTICULARS}", "甲○○ 乙○○"),
        ("被　告　甲○○\n　　乙○○\n上列二人共同\n選任辯護人　己○○律師", "甲○○ 乙○○"),
        ("被　告　甲○○\n　　乙○○\n共　　同\n選任辯護人　己○○律師", "甲○○ 乙○○"),
        ("被　告　甲○○\n上列被告\n選任辯護人　己○○律師", "甲○○"),
        (f"告 訴 人　乙○○{PARTICULARS}告訴代理人　己○○律師\n被　告　甲○○", "甲○○"),
        (
            "被　告　某某建設股份有限公司\n　　設臺北市○○區○○路0號\n兼 代表人　甲○○",
            "某某建設股份有限公司 甲○○",
        ),
        (f"被　告　○○企業社\n代 表 人　乙○○　住同上\n被　告　甲○○{PARTICULARS}", "○○企業社 甲○○"),
        ("被　告　○○有限公司\n上一人\n代 表 人　乙○○\n被　告　甲○○", "○○有限公司 甲○○"),
        ("被　告　甲○○　住臺中市○○區○○街0號\n　　　乙○○　住同上", "甲○○ 乙○○"),
        (
            "被　告　甲○○　男　三十歲\n　籍設新北市○○路0號（戶政所）\n　居無定所\n　乙○○　女　二十五歲",
            "甲○○ 乙○○",
        ),
        ("被　告　AB000-A110001A（真實姓名年籍詳卷）", "AB000-A110001A"),
        ("被　告　陳正男（原名陳大同）", "陳正男"),
        ("被　告　甲○○\n　　住○○市○○區○○路00號\n　　乙○○", "甲○○ 乙○○"),
        ("被　告　王亞男　女　30歲（民國00年0月0日生）", "王亞男"),
    ],
)
def test_defendants(parties, names):
    for text in layouts(indictment(parties=parties, facts=NAMED)):
        assert parse(text).defendants == tuple(names.split())


def test_foreign_defendants():
    parties = (
        "被　告　NGUYEN VAN A（越南籍，中文名：阮文甲）\n　　男　30歲（民國00【西元0000】年0月0日生）\n"
        "　　在中華民國境內連絡地址：桃園市○○區○○路0號\n　　護照號碼：M0000000號\n　　TRAN THI B（越南籍）"
    )
    assert parse(indictment(parties=parties)).defendants == ("NGUYEN VAN A", "TRAN THI B")


@pytest.mark.parametrize(
    "address",
    [
        "住12 HIGH STREET, DOVER, KENT,ENGLAND",
        "英國地址：FLAT B, MILL LANE,\nKENT, ENGLAND",
        "住英國肯特郡MILL LANE 12號\nKENT,ENGLAND",
        "居臺北市○○區○○路0號\n國外：ROSE COTTAGE，KENT，ENGLAND",
    ],
)
@pytest.mark.parametrize("second", ["", "\n乙○○　女　30歲", "\nJANE ROE　女　30歲"])
def test_an_address_abroad_adds_no_defendant(address, second):
    text = indictment(
        parties=f"被　告　JOHN DOE（英國籍）　男　40歲\n{address}{second}",
        facts="一、JOHN DOE、JANE ROE及乙○○共同為之。",
    )
    expected = ["JOHNDOE", *(["".join(second.split())[:-4]] if second else [])]
    for each in layouts(text)[:2]:
        assert [name.replace(" ", "") for name in parse(each).defendants] == expected


def test_a_surname_before_a_comma_is_no_second_defendant():
    assert parse(indictment(parties="被　告　DOE, JOHN　男　40歲")).defendants == ("DOE JOHN",)


def test_line_numbers_in_the_margin_are_no_text():
    lines = layouts(indictment())[2].splitlines()
    numbered = "\n".join(f"{index % 31 + 1:02}　{line}" for index, line in enumerate(lines))
    assert parse(numbered) == parse(indictment())


def test_an_indictment_attached_to_a_judgment():
    judgment = (
        "臺灣某某地方法院刑事簡易判決\n110年度簡字第1號\n聲請人　臺灣某某地方檢察署檢察官\n被　告　乙○○\n"
        "上列被告因侵占案件，經檢察官聲請以簡易判決處刑，本院判決如下：\n"
        "事實均引用檢察官起訴書之記載。核被告所為，係犯刑法第337條之罪。\n附件：\n"
    )
    assert parse(judgment + indictment()) == parse(indictment())
    with pytest.raises(InputError, match="刑事簡易判決: not an indictment"):
        parse(judgment)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("This is a lease.", "no opening sentence"),
        (indictment().replace("起訴書", "不起訴處分書"), "不起訴處分書: not an indictment"),
        (indictment(parties=""), "no defendant"),
        (indictment(facts=""), "no facts"),
        (indictment().partition("二、案經")[0], "cut short"),
    ],
)
def test_the_cause_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


def test_a_judgment_without_its_title_is_refused():
    text = indictment(
        title="", opening="上列被告因竊盜案件，經檢察官提起公訴，本院判決如下：\n主　文\n甲○○犯竊盜罪。"
    )
    with pytest.raises(InputError, match="a court's decision"):
        parse(text)


def test_words_of_the_charging_sentence_do_not_end_the_facts():
    facts = "一、甲○○明知法院核發保護令所為之禁止，竟違反之。\n理由\n不詳。銀行審核被告之申請後撥款。"
    assert parse(indictment(facts=facts)).facts == facts.replace("\n", "")


def test_a_person_and_a_company_run_together():
    text = indictment(parties="被告甲○○某某企業有限公司", facts="一、甲○○係某某企業有限公司之負責人。")
    assert parse(text).defendants == ("甲○○", "某某企業有限公司")
