"""Write the list of English words that are more often written without a capital than with one.

It comes from the vocabulary of bert-base-cased (Apache-2.0), whose ids rank words by frequency.
"""

import re
from pathlib import Path

from huggingface_hub import hf_hub_download

OUT = Path(__file__).parents[1] / "src/lexsmith/augmenting/knowledge/common_words.txt"


def main() -> None:
    vocabulary = Path(hf_hub_download("google-bert/bert-base-cased", "vocab.txt")).read_text("utf-8").split()
    rank = {word: index for index, word in enumerate(vocabulary)}
    common = [
        w for w in vocabulary if re.fullmatch("[a-z]{3,}", w) and rank[w] < rank.get(w.title(), len(rank))
    ]
    credit = "# From the vocabulary of bert-base-cased (Google, Apache-2.0), by scripts/common_words.py."
    OUT.write_text("\n".join([credit, *sorted(common)]) + "\n", "utf-8")


if __name__ == "__main__":
    main()
