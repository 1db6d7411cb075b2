"""What a corrected contracts model learns and keeps: python -m benchmarks.corrected_model

The model-made labels of the dev contracts stand in for a person, who changes the wrong verdicts and accepts
the right flags. The corrected model then meets the labelled sentences of the test contracts.
"""

import tempfile
from pathlib import Path

import lexsmith
from benchmarks.contracts_model import one_hot
from lexsmith.documents.read import read_document
from lexsmith.evaluation.metrics import count
from lexsmith.reviewing.contracts.judging import judge
from lexsmith.workbench.corrected_model import save_corrected
from scripts.cuad import labelled_sentences, read_contracts

EXAMPLE = Path(__file__).parents[1] / "examples" / "services_agreement.md"


def reversed_verdicts(model):
    """The hard case: one short contract, in which the person contradicts the model."""
    document = read_document(EXAMPLE)
    findings = list(enumerate(judge(document, model)))
    flags = [position for position, finding in findings if finding.is_flag]
    fair = [position for position, finding in findings if not finding.is_flag and "shall" in finding.text]
    given = dict.fromkeys(flags[:3], "fair") | dict.fromkeys(fair[:3], "clearly_unfair")
    return [(document, given)]


def checked_verdicts(model, contracts):
    labels = list(labelled_sentences(contracts, "dev"))
    for contract in contracts:
        findings = judge(contract.document, model)
        own = {position: label.verdict for each, position, label in labels if each is contract}
        yield contract.document, {n: v for n, v in own.items() if v != "fair" or findings[n].is_flag}


def main():
    built_in = lexsmith.load("contracts")
    test = list(labelled_sentences(read_contracts("test"), "test"))
    texts = [contract.document.sentences[position].with_lead_in for contract, position, _ in test]
    truth = one_hot([label.verdict for *_, label in test])
    before = one_hot(built_in.predict(texts)["verdict"].decisions())
    checked = list(checked_verdicts(built_in, read_contracts("dev")))
    print(f"The built-in model has macro F1 {count(truth, before).macro().f1:.3f} on {len(texts)} sentences.")
    print(
        "| Workspace | Verdicts | Held by the model | Held in a review | Test verdicts kept | Test macro F1 |"
    )
    print("|---|---|---|---|---|---|")
    for name, workspace in {
        "The example contract, contradicted": reversed_verdicts(built_in),
        "10 contracts": checked[:10],
        f"{len(checked)} contracts": checked,
    }.items():
        verdicts = {doc.sentences[n].with_lead_in: v for doc, given in workspace for n, v in given.items()}
        others = {s.with_lead_in: None for doc, _ in workspace for s in doc.sentences if not s.is_heading}
        with tempfile.TemporaryDirectory() as folder:
            save_corrected("contracts", verdicts, list(others), Path(folder, "model"))
            model = lexsmith.load(Path(folder, "model"))
        answers = model.predict(list(verdicts))["verdict"].decisions()
        held = sum(answer == verdict for answer, verdict in zip(answers, verdicts.values(), strict=True))
        reviews = [(judge(document, model), given) for document, given in workspace if given]
        in_review = [findings[n].verdict == v for findings, given in reviews for n, v in given.items()]
        after = one_hot(model.predict(texts)["verdict"].decisions())
        print(
            f"| {name} | {len(verdicts)} | {held} | {sum(in_review)} of {len(in_review)} | "
            f"{(after == before).all(axis=1).mean():.1%} | {count(truth, after).macro().f1:.3f} |"
        )


if __name__ == "__main__":
    main()
