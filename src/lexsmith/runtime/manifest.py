"""`manifest.json`: what a model folder holds, and how to read it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lexsmith.core.errors import InputError, first_line
from lexsmith.core.task import Head, Task
from lexsmith.runtime.agreement import Agreement
from lexsmith.runtime.decisions import Rule
from lexsmith.runtime.tokenising import SCRIPTS
from lexsmith.runtime.tokens import Windowing

FORMAT_VERSION = 2

MANIFEST = "manifest.json"
NETWORK = "model.onnx"
TOKENIZER = "tokenizer.json"
FINGERPRINTS = "fingerprints.npz"
BASELINE = "baseline"
ADAPTER = "adapter"


@dataclass(frozen=True)
class Manifest:
    task: Task
    rules: Mapping[str, Rule]
    windowing: Windowing
    architecture: str
    base_model: str | None = None
    base_checksum: str | None = None
    """Of the base model's weights, if the folder holds only an adapter and heads."""
    agreement: Agreement = field(default_factory=Agreement)
    seed: int = 0
    text_column: str = "text"
    group_column: str | None = None
    label_counts: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    rows_by_origin: Mapping[str, int] = field(default_factory=dict)
    data_hashes: Mapping[str, str] = field(default_factory=dict)
    checksums: Mapping[str, str] = field(default_factory=dict)


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write_manifest(manifest: Manifest, folder: Path) -> None:
    """Write it last: it records a checksum of every file that is in the folder by then."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    checksums = {path.relative_to(folder).as_posix(): checksum(path.read_bytes()) for path in files}
    content = {"format_version": FORMAT_VERSION, **asdict(manifest), "checksums": checksums}
    (folder / MANIFEST).write_bytes(json.dumps(content, ensure_ascii=False, indent=1).encode() + b"\n")


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder}: not a lexsmith model folder, as it has no {MANIFEST}.")
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
        version = content.pop("format_version")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{folder}: model format {version} is newer than format {FORMAT_VERSION}, which this "
                "lexsmith reads. Upgrade lexsmith."
            )
        return _parse(content)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise invalid(folder, first_line(error)) from error


def read_checked(folder: Path, name: str, manifest: Manifest) -> bytes:
    if not (folder / name).is_file():
        raise _damaged(folder, f"{name} is missing")
    content = (folder / name).read_bytes()
    if checksum(content) != manifest.checksums.get(name):
        raise _damaged(folder, f"{name} does not match its checksum")
    return content


def invalid(folder: Path, cause: str) -> InputError:
    return InputError(f"{folder}: {MANIFEST} is not valid ({cause}). Copy or train the model again.")


def _damaged(folder: Path, cause: str) -> InputError:
    return InputError(f"{folder}: the model folder is damaged ({cause}). Copy or train it again.")


def _tupled(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}


def _parse(content: dict[str, Any]) -> Manifest:
    task = Task(tuple(Head(**_tupled(head)) for head in content["task"]["heads"]))
    rules = {head.name: Rule(**_tupled(content["rules"][head.name])) for head in task.heads}
    windowing = Windowing(**_tupled(content["windowing"]))
    for head in task.heads:
        rule = rules[head.name]
        fits = len(rule.bias) == len(rule.thresholds) == len(rule.base_rates) == len(head.labels)
        fits = fits and len(rule.mixing) in (0, len(head.labels) ** 2)
        if not fits or min(rule.scale, *rule.thresholds, *rule.base_rates) <= 0:
            raise ValueError(f'the rule of "{head.name}" does not fit its labels')
    if not 0 < windowing.window <= windowing.limit or windowing.script not in (None, *SCRIPTS):
        raise ValueError("the window size or the script is out of range")
    stored = content["agreement"]
    agreement = Agreement(
        float(stored["weight"]), tuple((first, second) for first, second in stored["pairs"])
    )
    if not all(column in range(task.width) for pair in agreement.pairs for column in pair):
        raise ValueError("the agreement names labels that there are not")
    parsed: dict[str, Any] = {"task": task, "rules": rules, "windowing": windowing, "agreement": agreement}
    parsed["checksums"] = dict(content["checksums"])
    return Manifest(**content | parsed)
