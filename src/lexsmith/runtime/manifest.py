"""`manifest.json`: what a model folder holds, and how to read it."""

import hashlib
import io
import json
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile
from zipfile import Path as ZipPath

from lexsmith.core.errors import InputError, first_line
from lexsmith.core.task import Head, Task
from lexsmith.runtime.decisions import Agreement, Rule
from lexsmith.runtime.tokenising import SCRIPTS
from lexsmith.runtime.tokens import Windowing

FORMAT_VERSION = 3

MANIFEST = "manifest.json"
NETWORK = "model.onnx"
TOKENIZER = "tokenizer.json"
FINGERPRINTS = "fingerprints.npz"
BASELINE = "baseline"
ADAPTER = "adapter"

Folder = Path | ZipPath

_MOST_BYTES_UNZIPPED = 4 * 1024**3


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


def zipped_folder(archive: Path | bytes, name: Path) -> ZipPath:
    """The model's files lie at the archive's root, or in one folder of it. Nothing is unpacked."""
    try:
        opened = ZipFile(io.BytesIO(archive) if isinstance(archive, bytes) else archive)
    except BadZipFile as error:
        raise InputError(f"{name}: not a model folder, nor a ZIP archive of one.") from error
    if sum(entry.file_size for entry in opened.infolist()) > _MOST_BYTES_UNZIPPED:
        raise InputError(f"{name}: over 4 GiB when unzipped, which no model folder is.")
    opened.filename = str(name)
    root = ZipPath(opened)
    return next((each for each in (root, *root.iterdir()) if (each / MANIFEST).exists()), root)


def read_manifest(folder: Folder) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder}: not a lexsmith model folder, as it has no {MANIFEST}.")
    try:
        content = json.loads(_read(folder, MANIFEST))
        version = content.pop("format_version")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{folder}: model format {version} is newer than format {FORMAT_VERSION}, which this "
                "lexsmith reads. Upgrade lexsmith."
            )
        return _parse(content)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise invalid(folder, first_line(error)) from error


def read_checked(folder: Folder, name: str, manifest: Manifest) -> bytes:
    if not (folder / name).is_file():
        raise _damaged(folder, f"{name} is missing")
    content = _read(folder, name)
    if checksum(content) != manifest.checksums.get(name):
        raise _damaged(folder, f"{name} does not match its checksum")
    return content


def invalid(folder: Folder, cause: str) -> InputError:
    return InputError(f"{folder}: {MANIFEST} is not valid ({cause}). Copy or train the model again.")


def _read(folder: Folder, name: str) -> bytes:
    try:
        return (folder / name).read_bytes()
    except (BadZipFile, zlib.error) as error:
        raise _damaged(folder, f"{name} fails the archive's checksum") from error
    except RuntimeError as error:  # A password, or an unusual compression.
        raise InputError(f"{folder}: cannot be unzipped ({first_line(error)}). Unzip it first.") from error


def _damaged(folder: Folder, cause: str) -> InputError:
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
    in_range = 0 < windowing.window <= windowing.limit and windowing.buckets in range(2**31)
    if not in_range or windowing.script not in (None, *SCRIPTS):
        raise ValueError("the window size, the buckets or the script is out of range")
    stored = content["agreement"]
    agreement = Agreement(
        float(stored["weight"]), tuple((first, second) for first, second in stored["pairs"])
    )
    if not all(column in range(task.width) for pair in agreement.pairs for column in pair):
        raise ValueError("the agreement names labels that there are not")
    parsed: dict[str, Any] = {"task": task, "rules": rules, "windowing": windowing, "agreement": agreement}
    parsed["checksums"] = dict(content["checksums"])
    return Manifest(**content | parsed)
