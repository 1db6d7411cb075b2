"""Find the words that may be names, so that a model folder does not learn them.

Only the texts that decide what a model may learn are blanked. A blank too many costs little, as a word that
is ordinary anywhere else in them is still learnt.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray

from lexsmith.runtime.tokenising import in_script
from lexsmith.tables.fingerprints import fingerprints

_BLANK = " ¤ "
_LONGEST_TO_GUESS = 1000
_WORD = regex.compile(r"[[\p{L}\p{M}]--\p{Han}]+|\d{5,}", regex.V1)
_CAPITALISED = r"\p{Lu}[\p{Ll}\p{M}]+(?:\p{Lu}\p{Ll}+)?"
_TITLES = "Mr|Mrs|Ms|Mx|Miss|Dr|Prof|Sir|Judge|Herrn?|Frau|Mme|Sra?|Shri|Smt"
_BETWEEN_NAMES = r"(?:[\s-]\s{0,2}(?:(?:\p{Lu}\.?|van|von|de|da|di|del|bin|al)[\s-]|[OD]['’]){0,2})"
_RUN_OF_CAPITALS = regex.compile(
    rf"\b(?:(?P<title>{_TITLES})\.?\s{{1,3}}(?:\p{{Lu}}['’.]\s?)?)?"
    rf"(?P<word>{_CAPITALISED})(?:{_BETWEEN_NAMES}(?P<word>{_CAPITALISED})){{0,20}}"
)
_TWO_CAPITALS = regex.compile(rf"\b({_CAPITALISED})\s(?=({_CAPITALISED}))")
_ADDRESS = regex.compile(r"(?<![\w.+-])[\w.+-]{1,64}+@[\w.-]+")
_HAN = regex.compile(r"\p{Han}")
_SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩邓冯曹彭曾肖萧田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪"
    "廖石金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫阎段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤康易乔赖文施洪辛柯庄温欧葛伍樊兰"
    "殷颜倪牛齐鲁翟安章岳聂涂詹俞耿关左焦柳甘祝包宁尚符舒阮纪梅童凌毕单季裴霍成苗谷盛曲翁冉骆蓝路游管靳柴蒙鲍华喻祁蒲房滕屈饶"
    "解牟艾尤阳穆司卓古吉缪简车项连芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂佟臧闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛仲虞"
    "敖巩佘池查麻苑迟邝官封谈匡鞠惠荆乐冀郁胥南班储栗燕楚鄢劳谌奚皮粟冼蔺楼盘满闻厉伊仝郜阚花帅屠朴盖练廉禹祖漆巴丰卿狄索宣晋"
    "芮扈晁阙浦戈伏鹿薄邸雍辜羊乌裘亓邰赫杭况那宿逯茹诸慕嵇湛宾戎茅揭尉檀昝衡邢庞侬粘钮"
)
_DOUBLE_SURNAMES = frozenset(
    "欧阳 司马 上官 诸葛 司徒 夏侯 皇甫 尉迟 令狐 慕容 公孙 长孙 宇文 端木 申屠".split()
)


@cache
def ordinary_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("ordinary_words.txt").read_text("utf-8").splitlines()[1:])


class Names:
    """Two degrees of caution, from how a whole corpus writes each word."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = [_without_chinese_names(_ADDRESS.sub(_BLANK, t) if "@" in t else t) for t in texts]
        written, in_lower_case = Counter[str](), Counter[str]()
        for text in self._texts:
            written.update(words := _WORD.findall(text))
            if text != text.lower():
                in_lower_case.update(set(filter(str.islower, words)))
        self._written, counts = written, Counter[str]()
        for word, count in written.items():
            counts[word.lower()] += count
        listed = counts.keys() & ordinary_words()
        is_english = 2 * sum(counts[word] for word in listed) > counts.total()
        # Where there is a list to go by, one slip of the shift key does not make a name ordinary.
        ordinary = listed | {
            word
            for word, rows in in_lower_case.items()
            if rows > is_english and 2 * written[word] > counts[word]
        }
        in_names = Counter(w.lower() for text in self._texts for w in _people(text, ordinary))
        self._people = {w for w, count in in_names.items() if 2 * count >= counts[w] and w not in ordinary}
        self._doubtful = counts.keys() - ordinary - self._people
        # German gives every noun a capital, and many scripts have none. There, capitals tell nothing more.
        if not is_english and sum(counts[word] for word in self._doubtful) > 0.15 * counts.total():
            self._doubtful = set(filter(str.isdigit, self._doubtful))
        self._texts = [_without(self._people, _RUN_OF_CAPITALS.sub(_unless_titled, t)) for t in self._texts]

    def without_people(self) -> list[str]:
        return self._texts

    def without_doubtful(self) -> list[str]:
        """Also without surnames on their own, companies, places, long numbers and unknown words."""
        return [_without(self._doubtful, _TWO_CAPITALS.sub(self._parted, text)) for text in self._texts]

    def _parted(self, pair: "regex.Match[str]") -> str:
        """Ordinary words may make a name together, as in Mark Brown, if neither is seen without a capital."""
        return (
            pair[0]
            if pair[1].lower() in self._written or pair[2].lower() in self._written
            else pair[1] + _BLANK
        )


def nameless_fingerprints(texts: Iterable[str]) -> NDArray[np.uint64]:
    """Or whoever knows a standard clause could try a list of names in it. Each text is judged by itself."""

    def nameless(text: str) -> str:
        return _without(
            {word.lower() for word in _people(text, ordinary_words())}, _without_chinese_names(text)
        )

    return fingerprints(nameless(text) if len(text) <= _LONGEST_TO_GUESS else text for text in texts)


def _without_chinese_names(text: str) -> str:
    """A surname that is no part of a dictionary word goes, with the two characters after it."""
    if text.isascii() or not _HAN.search(text):
        return text
    import rjieba

    simplified = in_script(text, "simplified")
    characters, start = list(text if len(simplified) == len(text) else simplified), 0
    # Or the surname in 证人马勇 would be taken for the end of the word 人马.
    tagged = [
        each for part in simplified.replace("人", "人\0").split("\0") for each in rjieba.tag(part, False)
    ]
    for (word, tag), (following, _) in zip(tagged, [*tagged[1:], ("", "")], strict=True):
        is_double = word[:2] in _DOUBLE_SURNAMES
        if is_double or (word[0] in _SURNAMES and (len(word) == 1 or tag.startswith("nr"))):
            end = min(len(characters), start + max(3 + is_double, len(word)))
            characters[start:end] = [_BLANK] * (end - start)
        elif word[0] in _SURNAMES and len(word) == 2 and len(following) == 1:
            characters[start + 1] += _BLANK
        start += len(word)
    return "".join(characters)


def _people(text: str, ordinary: Collection[str]) -> Iterator[str]:
    """The words after a title, and capitalised words that are not ordinary and stand together."""
    for run in _RUN_OF_CAPITALS.finditer(text):
        words = run.captures("word")
        unknown = [word for word in words if word.lower() not in ordinary]
        yield from words if run["title"] else unknown if len(unknown) > 1 else ()


def _unless_titled(run: "regex.Match[str]") -> str:
    """After a title, even an ordinary word is a name."""
    return run["title"] + _BLANK if run["title"] else run[0]


def _without(words: Collection[str], text: str) -> str:
    return _WORD.sub(lambda word: _BLANK if word[0].lower() in words else word[0], text) if words else text
