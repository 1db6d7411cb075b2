"""Train the built-in `contracts` model: python -m scripts.train_contracts_model [--out DIR]"""

import argparse
import json
import logging
import tempfile
from pathlib import Path

import lexsmith
from scripts.contract_rows import cuad_rows, training_rows, unlabelled_rows
from scripts.cuad import read_contracts

BUILT_IN = Path(__file__).parents[1] / "src" / "lexsmith" / "builtin" / "contracts"
SETTINGS = {"model": "linear", "max_size": 10, "seed": 0}

CREDITS = """
## Data and credits

Every verdict that this model learnt from is model-labelled or model-written, by the guide in
`docs/contracts-model.md`. No lawyer has checked them. That page also gives the scores on test contracts.

- CUAD v1, by The Atticus Project (Hendrycks, Burns, Chen and Ball, 2021, arXiv:2103.06268), CC BY 4.0: the
  text of its training contracts, and its annotators' clause categories as topics.
- The CLAUDETTE terms of service (Galassi, Lagioia, Jabłonowska and Lippi, 2024,
  doi:10.1007/s10506-024-09398-7), CC BY 4.0: sentences of its training part, and its annotators' categories
  as topics.
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=BUILT_IN)
    out = parser.parse_args().out
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    contracts = read_contracts("train")
    with tempfile.TemporaryDirectory() as folder:
        pool = Path(folder) / "pool.jsonl"
        pool.write_text("\n".join(map(json.dumps, unlabelled_rows(contracts))), encoding="utf-8")
        lexsmith.train(
            training_rows(contracts),
            out,
            unlabeled=[pool],
            dev=list(cuad_rows(read_contracts("dev"), "dev")),
            label=["verdict", "topic"],
            group="doc",
            overwrite=True,
            **SETTINGS,
        )
    with (out / "README.md").open("a", encoding="utf-8", newline="\n") as card:
        card.write(CREDITS)


if __name__ == "__main__":
    main()
