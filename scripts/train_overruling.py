"""Train the built-in models for overrulings: python -m scripts.train_overruling [--only PART] [--out DIR]"""

import argparse
import logging
from pathlib import Path

from lexsmith.reviewing.opinions.treatment import WEIGHTS
from lexsmith.runtime.model import BUILT_IN
from scripts.overruling import opinions, sentences


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("sentences", "opinions"))
    parser.add_argument("--out", type=Path, help="a folder for them, instead of the package")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    if arguments.only != "opinions":
        sentences.train(arguments.out or BUILT_IN / "overruling")
    if arguments.only != "sentences":
        opinions.train(arguments.out / WEIGHTS.name if arguments.out else WEIGHTS)


if __name__ == "__main__":
    main()
