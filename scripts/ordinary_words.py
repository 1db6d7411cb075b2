"""Write the list of English words that are not names: python -m scripts.ordinary_words

They are the words that bert-base-cased knows in lower case, and those that several public contracts or court
opinions write in lower case between two other such words.
"""

import gzip
import json
import re
from collections import Counter
from pathlib import Path

from huggingface_hub import hf_hub_download

from benchmarks.public_data import DATA

OUT = Path(__file__).parents[1] / "src/lexsmith/runtime/ordinary_words.txt"
CORPORA = ("cuad/train.jsonl.gz", "opinions/overruling_pairs.jsonl.gz")
CREDIT = (
    "# By scripts/ordinary_words.py, from bert-base-cased (Google, Apache-2.0), "
    "CUAD (The Atticus Project, CC BY 4.0) and US court opinions."
)
FEWEST_DOCUMENTS = 2


def main():
    vocabulary = Path(hf_hub_download("google-bert/bert-base-cased", "vocab.txt")).read_text("utf-8").split()
    documents = Counter()
    for corpus in CORPORA:
        with gzip.open(DATA / corpus, "rt", encoding="utf-8") as lines:
            for line in lines:
                text = json.loads(line)["text"]
                documents.update(set(re.findall(r"(?<=[a-z,] )[a-z]+(?=[,;]? [a-z])", text)))
    words = {word for word in vocabulary if re.fullmatch("[a-z]+", word)}
    words |= {word for word, count in documents.items() if count >= FEWEST_DOCUMENTS}
    OUT.write_text("\n".join([CREDIT, *sorted(words)]) + "\n", "utf-8")


if __name__ == "__main__":
    main()
