"""Tell Chinese from text in an alphabet, since each has its own default models."""

import re
from collections.abc import Sequence

HAN = "\u3400-\u9fff"

_HAN_CHARACTER = re.compile(f"[{HAN}]")


def is_chinese(texts: Sequence[str]) -> bool:
    sample = "".join(text[:200] for text in texts[:: 1 + len(texts) // 500])
    return len(_HAN_CHARACTER.findall(sample)) > 0.2 * len(sample)
