"""How many random Chinese names are kept out of a model: python -m benchmarks.names"""

import random
from itertools import pairwise

from lexsmith.runtime.names import Names

SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩邓冯曹"
    "彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任方石金白江"
)
GIVEN = "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀兰霞平刚桂英华建国文志红玉海春金龙小大德永成家宏俊雅婷怡君"
PHRASES = [
    "{}到案后如实供述",
    "上诉人{}不服判决",
    "民警在{}身上查获毒品",
    "致{}轻伤",
    "伙同{}等人",
    "被告{}於警詢時坦承",
]
NAMES = 3000

if __name__ == "__main__":
    choose = random.Random(0)
    names = [
        choose.choice(SURNAMES) + "".join(choose.choices(GIVEN, k=choose.choice([1, 2, 2])))
        for _ in range(NAMES)
    ]
    texts = Names([choose.choice(PHRASES).format(name) for name in names]).without_people()
    left = [[a + b in text for a, b in pairwise(name)] for name, text in zip(names, texts, strict=True)]
    whole, partly = (sum(map(test, left)) / NAMES for test in (all, any))
    print(f"left whole: {whole:.1%}; at least two characters left together: {partly:.1%}")
