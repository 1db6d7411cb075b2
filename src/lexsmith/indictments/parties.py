"""The defendants, from the list of parties above the opening sentence."""

import re
from collections.abc import Iterator
from functools import cached_property

_FACTS_SEARCHED = 50_000
_LONGEST_RUN = 300
_ROLE = re.compile(
    r"(?:[上前][列開]?(?:被告)?[\d一二三四五六七八九十兩]{0,2}[人名]?(?:被告)?之?\n?(?:共\n?同)?\n?|共同\n?)?"
    r"(?:(?P<counsel>(?:選任|指定|公設|義務)?辯護人)"
    r"|(?P<defendant>被\n?告(?:\n?[兼即](?:上\w{1,3})?\n?(?:代表|負責)人)?|兼\n?(?:上\w{1,4}?)?\n?(?:被告|代表人|負責人|法定代理人))"
    r"|(?P<officer>代表人|負責人|法定代理人|輔佐人|送達代收人)"
    r"|告訴代理人|代理人|告訴人|告發人|被害人)[:：]?"
)
_BRACKETED = re.compile(r"[(（][^()（）]{0,200}[)）]")
_SEX_AND_AGE = re.compile(
    r"(?:[男女]性?[\n，,、]?)?(?:[\d○〇]{2,3}|[一二三四五六七八九]?十[一二三四五六七八九]?)歲"
    r"|[男女](?=\n?(?:[(（]?(?:民國|\d)|[住居][臺台新桃高○]|歲|年籍))歲?|(?<=\n)[男女](?=\n)"
)
_PLACE = (
    r"[臺台][北中南東灣]|[\w○]{2}[縣市省]|福建|同上|不詳|詳卷"
    r"|[中美英法德泰韓]國|大陸|香港|澳[門洲]|日本|越南|印尼|菲律賓|新加坡|馬來西亞|加拿大"
)
# A bracket that gives a nationality or a Chinese name follows a person, as a sex or an age does.
_OF_A_FOREIGNER = re.compile(r"(?<![戶設年])籍(?![設貫])|中文|譯名")
_FOREIGN_ADDRESS = re.compile(
    r"(?:[住居地]址|[住居]所|[住居設])(?:於|地)?[:：]?\n?(?:[\u4e00-\u9fff]{1,4}國)?"
    r"(?=[\d#○ ,，.-]{0,20}[A-Za-z])"
    r"(?:[^\n|!\u4e00-\u9fff]{0,200}[,，]\n?)?(?:[^\n|!\u4e00-\u9fff]{0,200}+(?!!))?"
)
_SURNAME_FIRST = re.compile(r"(?<![^\n|\u4e00-\u9fff:：])([A-Za-z'-]{2,30})[,，](?=[A-Za-z])")
_PARTICULARS = re.compile(
    r"(?:民國)?[\d○〇]{1,3}年[\d○〇]{1,2}月[\d○〇]{1,2}日出?生?"
    r"|(?:國民)?(?:身[分份]證|護照|居留證|營利事業|統一)(?:統一)?(?:編號|證號|字號|號碼)?[:：]?\n?[A-ZＡ-Ｚ\d○〇*]{4,20}號?"
    rf"|(?:籍設|設籍|戶籍地?|現[住居]|(?:在中華民國境內)?(?:送達|[連聯]絡)(?:地址|處所)|(?<!建)設|[住居])(?:居?所|址|於)?[:：]?"
    rf"(?:同上|不詳|詳卷|(?={_PLACE})(?:[^\n|!]{{0,60}}?號(?:之\d+|地下室"
    rf"|[\dA-Z○一二三四五六七八九十]{{1,3}}[樓室]){{0,4}}|[^\n|!]{{0,60}}))"
    r"|(?:真實)?(?:姓名)?年籍(?:資料)?(?:住址)?均?(?:詳卷|不詳)"
)
_BUSINESS = re.compile(
    r".{2,40}?(?:公司(?:\w{2,4}分公司)?|(?:企業|工程|實業|商)[行社號]|協會|基金會|合作社)(?!\w{0,4}公司)"
)
_MASKED = re.compile(r"[\u4e00-\u9fff]{1,2}?(?:[○〇ＯO◯０0]{2}|[○〇ＯO◯][\u4e00-\u9fff]?)")
_LATIN = re.compile(r"[A-Za-z][A-Za-z .'-]{3,60}")
_CODE_NAME = re.compile(r"(?:代號)?[A-Z]{0,2}\d[\dA-Z-]{3,15}|[A-Z甲乙丙丁][男女]")


def find_defendants(parties: str, facts: str) -> list[str]:
    """`parties` keeps its line breaks, if it has any. Names that run together are told apart by the facts."""
    reader = _NameReader(facts[:_FACTS_SEARCHED])
    marked = _SEX_AND_AGE.sub("!|", parties)
    for _ in range(2):
        marked = _BRACKETED.sub(lambda aside: "!|" if _OF_A_FOREIGNER.search(aside[0]) else "|", marked)
    roles = list(_ROLE.finditer(marked))
    names: list[str] = []
    for role, following in zip(roles, [*roles[1:], None], strict=False):
        entries = _entries(marked[role.end() : following.start() if following else None])
        for position, (entry, has_age, follows_address) in enumerate(entries):
            if follows_address and _LATIN.fullmatch(entry):
                # The end of an address abroad looks like a name, and may run into the next one.
                entry = reader.latin_ending(entry, entry if has_age else "")
            # The label 被告 is often not repeated after the first defendant's counsel or representative.
            if role["defendant"] or (position and has_age and (role["counsel"] or role["officer"])):
                names += reader.names(entry, is_certain=has_age or not position)
            elif position and role["counsel"] and not entry.endswith("律師"):
                names += [name for name in reader.names(entry, is_certain=False) if reader.occurs(name)]
    return list(dict.fromkeys(names))


def _entries(listed: str) -> Iterator[tuple[str, bool, bool]]:
    """Each possible name, whether a sex or an age follows it, and whether an address precedes it."""
    listed = _PARTICULARS.sub("|\t|", _FOREIGN_ADDRESS.sub("|\t|", listed)).replace("律師", "律師|")
    before, tab, after = listed.partition("\t")
    listed = _SURNAME_FIRST.sub(r"\1 ", before) + tab + after
    follows_address = False
    for entry in re.split("[|、，,；;。]", re.sub(r"[|\n]+", "|", listed).replace("|!", "!")):
        follows_address |= "\t" in entry
        if name := entry.strip("!\t"):
            yield name, entry.endswith("!"), follows_address


class _NameReader:
    def __init__(self, facts: str) -> None:
        self._facts = facts

    def names(self, entry: str, is_certain: bool) -> list[str]:
        """An entry that is not certain to be a name must look like one, or occur in the facts."""
        if entry.endswith("律師") or len(entry) > _LONGEST_RUN:
            return []
        names = []
        while business := _BUSINESS.match(entry):
            names += self._people_and_business(business[0])
            entry = entry[business.end() :]
        if not entry:
            return names
        if people := self._split(entry):
            return names + people
        masked = _MASKED.findall(entry)
        if "".join(masked) == entry and not re.search("[路街巷弄段號樓村里區鄉鎮市縣]", entry):
            return names + masked
        if _LATIN.fullmatch(entry) or (is_certain and _CODE_NAME.fullmatch(entry)):
            return [*names, entry]
        return [*names, self._last_name(entry)] if is_certain else names

    def occurs(self, name: str) -> bool:
        return name in self._facts

    def latin_ending(self, entry: str, otherwise: str) -> str:
        """The entry if the facts name such a person, or the end of it that they name."""
        ends = (entry[start:].strip() for start in range(len(entry) - 3 if otherwise else 1))
        return next((end for end in ends if end.replace(" ", "").upper() in self._latin_names), otherwise)

    @cached_property
    def _latin_names(self) -> set[str]:
        return {name.replace(" ", "").upper() for name in _LATIN.findall(self._facts)}

    def _people_and_business(self, run: str) -> list[str]:
        for size in () if self.occurs(run) else (3, 2, 4, 6):
            if len(run) - size > 5 and self.occurs(run[size:]) and (people := self._split(run[:size])):
                return [*people, run[size:]]
        return [run]

    def _split(self, run: str) -> list[str]:
        """The fewest names of two to four characters, all in the facts, that make up the run."""
        if not all(character.isalpha() or character in "○〇◯" for character in run) or run.isascii():
            return []
        splits: dict[int, list[str]] = {0: []}
        for end in range(2, len(run) + 1):
            options = [
                [*splits[start], run[start:end]]
                for start in (end - 3, end - 2, end - 4)
                if start in splits and run[start:end] in self._words and run[start] not in "○〇◯"
            ]
            if options:
                splits[end] = min(options, key=len)
        people = splits.get(len(run), [])
        # A long name, as Japanese and indigenous ones are, occurs whole.
        return [run] if len(people) > 1 and self.occurs(run) else people

    def _last_name(self, entry: str) -> str:
        """Without what is left of the previous defendant's address."""
        if (latin := _LATIN.search(entry)) and (self.occurs(latin[0]) or entry[-2:] not in self._words):
            return latin[0].strip()
        if len(entry) > 4 and not self.occurs(entry):
            return next((entry[-size:] for size in (4, 3, 2) if entry[-size:] in self._words), entry)
        return entry

    @cached_property
    def _words(self) -> set[str]:
        return {self._facts[at : at + size] for size in (2, 3, 4) for at in range(len(self._facts))}
