"""What an audit comes to for someone who has not read it, and the repair that follows from it."""

import json
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError
from lexsmith.tables.fingerprints import text_key
from lexsmith.workbench.jobs import Plan
from lexsmith.workbench.models import AUDIT_PAGE, AUDIT_SCORES, Models
from lexsmith.workbench.plans import Planner
from lexsmith.workbench.tasks import HEAD


def outcome(models: Models, model: str, bar: float) -> dict[str, Any] | None:
    """The gate's verdict and the next step. None for an audit of format 1 or 2, which kept no scores."""
    from lexsmith.auditing.gaps import LEAST_CASES
    from lexsmith.auditing.gate import judge
    from lexsmith.mitigating.retraining import REPAIR_REPORT

    if not (scores := models.page(model, audit=True).with_name(AUDIT_SCORES)).exists():
        return None
    report, repair = json.loads(scores.read_bytes()), models.folder(model) / REPAIR_REPORT
    gate, covered = judge(report, bar, LEAST_CASES), report["coverage"]
    tested = [own for axis, own in report["axes"].items() if axis not in gate["untested"]]
    steps = {
        "use": gate["passed"],
        "repair": any(own["verdict"] == "bias" for own in tested),
        "add_texts": covered["all_seen"] or not tested,
        "add_labels": any(own["lss"] is None for own in tested),
        "improve": True,
    }
    return gate | {
        "next": next(step for step, applies in steps.items() if applies),
        "repair": json.loads(repair.read_bytes()) if repair.exists() else None,
    }


def repairing(plans: Planner, model: str) -> Plan:
    """The repair learns from the task's rows as they are now, and is measured on the audit's other texts."""
    found = plans.models.describe(model)
    if not (task := found["task"]):
        raise InputError(
            f'"{found["name"]}" was not trained on a task, so it has no rows to be repaired from.'
        )
    training, auditing = plans.training(task, False, True), plans.auditing(model)
    rows, (head,) = training.order["rows"], plans.models.open(model).classifier.task.heads
    used = {label for row in rows for label in ([row[HEAD]] if isinstance(row[HEAD], str) else row[HEAD])}
    if new := sorted(used - set(head.labels)):
        raise InputError(f'"{found["name"]}" does not know the label "{new[0]}". Train the task again first.')
    name, learnt = f"{plans.tasks.header(task).name} (repaired)", {text_key(row["text"]) for row in rows}
    unseen = [row for row in auditing.order["rows"] if text_key(row["text"]) not in learnt]

    def finish(result: Path, summary: str) -> str:
        about = f"A repair of {found['name']}. {summary}"
        repaired = plans.models.add(result, name, found["scheme"], task, about, training.documents)
        plans.models.add_audit(repaired, result.with_name(AUDIT_PAGE), auditing.documents)
        return repaired

    order = {
        "step": "repair",
        "name": name,
        "folder": auditing.order["folder"],
        "rows": rows,
        "set_aside": training.order["set_aside"],
        "test": unseen if any(row[HEAD] is not None for row in unseen) else None,
        "audited": unseen or auditing.order["rows"],
    }
    documents = {*training.documents, *auditing.documents}
    return Plan(f"Repairing “{found['name']}”", order, documents, finish, model)
