import json

import pytest

from lexsmith.core.errors import InputError
from lexsmith.workbench.audits import outcome, repairing
from lexsmith.workbench.jobs import RESULT
from lexsmith.workbench.models import AUDIT_PAGE, AUDIT_SCORES

FAIR = {"cases": 100, "lss": 0.9, "gap": None, "verdict": "no flips", "could_miss": 0.1}


@pytest.fixture
def audited(workspace, upload):
    """Makes a model of no task, with an audit that has these scores."""

    def audited(scores):
        document = workspace.documents.add(upload("a.txt", "We overrule Alder v. Birch, 100 U.S. 1 (1880)."))
        with workspace.scratch() as folder:
            (folder / RESULT).mkdir()
            model = workspace.models.add(folder / RESULT, "Model", "overruling", None, "", [])
            (folder / AUDIT_PAGE).touch()
            if scores:
                (folder / AUDIT_SCORES).write_text(json.dumps(scores))
            workspace.models.add_audit(model, folder / AUDIT_PAGE, [document])
        return model

    return audited


@pytest.mark.parametrize(
    ("race", "all_seen", "step", "untested"),
    [
        ({}, False, "use", ["caste"]),
        ({"lss": 0.7}, False, "improve", ["caste"]),
        ({"lss": None}, False, "add_labels", ["caste"]),
        ({}, True, "add_texts", ["caste"]),
        ({"cases": 3}, False, "add_texts", ["race", "caste"]),
    ],
)
def test_each_verdict_has_its_next_step(workspace, audited, race, all_seen, step, untested):
    coverage = {"all_seen": all_seen, "untested_axes": ["caste"]}
    found = outcome(workspace.models, audited({"axes": {"race": FAIR | race}, "coverage": coverage}), 0.8)
    assert (found["passed"], found["next"], found["untested"]) == (step == "use", step, untested)


def test_an_earlier_audit_has_no_verdict_and_a_corrected_model_no_repair(workspace, audited):
    model = audited(None)
    assert outcome(workspace.models, model, 0.8) is None
    with pytest.raises(InputError, match="not trained on a task"):
        repairing(workspace.plans, model)


def test_deleting_an_audited_document_removes_the_scores_too(workspace, audited):
    model = audited({"axes": {}, "coverage": {}})
    workspace.delete_document(workspace.documents.listed()[0]["id"])
    assert list(workspace.models.folder(model).parent.iterdir()) == []
