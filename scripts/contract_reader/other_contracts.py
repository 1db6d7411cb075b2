"""Whole contracts from outside CUAD that were read for flags. Their clause types are unknown."""

from dataclasses import dataclass

from benchmarks.public_data import DATA, contract_nli
from lexsmith.core.document import Document
from lexsmith.documents.read import document_from_text, read_document
from scripts.contract_reader.labels import LABELS, flagged_contracts


@dataclass(frozen=True)
class OtherContract:
    name: str
    document: Document
    clauses = None


def written_contracts():
    return _files(LABELS / "whole")


def training_ndas():
    return _ndas("train_first50", "contractnli")


def unlike_cuad():
    """Real contracts that nothing learns from: standard forms, filings of other kinds, and NDAs."""
    return [*_files(DATA / "contracts"), *_ndas("dev", "contractnli-dev")]


def _files(folder):
    named = {f"{folder.name}/{file.name}": file for file in sorted(folder.iterdir())}
    return [
        OtherContract(name, read_document(file))
        for name, file in named.items()
        if name in flagged_contracts()
    ]


def _ndas(part, prefix):
    texts = {f"{prefix}/{at}": nda["text"] for at, nda in enumerate(contract_nli(part))}
    return [
        OtherContract(name, document_from_text(text, name))
        for name, text in texts.items()
        if name in flagged_contracts()
    ]
