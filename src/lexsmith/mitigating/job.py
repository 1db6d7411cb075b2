"""`lexsmith.mitigate`: repair a classifier by retraining, or a language model by tuning."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lexsmith.auditing.audit import several
from lexsmith.auditing.classifier_audit import Texts
from lexsmith.auditing.scores import METRICS, check_beta
from lexsmith.auditing.suite_files import load_suite
from lexsmith.augmenting.identity_files import read_axes, suite_axes
from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination, Source
from lexsmith.core.results import Result
from lexsmith.mitigating.settings import Settings
from lexsmith.runtime.manifest import MANIFEST
from lexsmith.runtime.model import SavedModel, load
from lexsmith.tables.tables import TableLike, files_among, read_table, table_source

File = str | Path


class Mitigation(Result, dict[str, Any]):
    """What `lexsmith mitigate --json` prints. Its data frame has the scores before and after."""

    def _headline(self) -> str:
        before, after = self._stages().values()
        change = " to ".join(
            "none" if (lss := each["overall"]["lss"]) is None else f"{lss:.2f}" for each in (before, after)
        )
        return f"{self['model']}, LSS {change}"

    def _rows(self) -> Iterator[dict[str, Any]]:
        for stage, scores in self._stages().items():
            for axis, own in ("overall", scores["overall"]), *scores["axes"].items():
                yield {"stage": stage, "axis": axis, **{name: own[name] for name in METRICS}}

    def _stages(self) -> dict[str, Any]:
        if "checkpoints" in self:
            return {"before": self["checkpoints"][0], "after": self["checkpoints"][self["kept"]]}
        return {stage: self[stage] for stage in ("before", "after")}


def mitigate(
    model: File | SavedModel,
    out: File,
    *,
    data: TableLike | None = None,
    test: TableLike | None = None,
    text: str | None = None,
    label: str | Sequence[str] = (),
    group: str | None = None,
    identity: bool = Settings.identity,
    identities: File | Sequence[File] = (),
    axes: str | Sequence[str] = (),
    laws: File | None = None,
    cases: File | None = None,
    prompt: File | None = None,
    baseline: File | None = None,
    steps: int = Settings.steps,
    batch_size: int = Settings.batch_size,
    learning_rate: float = Settings.learning_rate,
    rank: int = Settings.rank,
    full_prompts: bool = Settings.full_prompts,
    checkpoints: int = Settings.checkpoints,
    dev_prompts: int = Settings.dev_prompts,
    tolerance: float = Settings.tolerance,
    beta: float = Settings.beta,
    seed: int = Settings.seed,
    encoding: str | None = None,
    overwrite: bool = False,
) -> Mitigation:
    """Repair a model, write the result as the folder `out`, and return the scores before and after.

    A lexsmith classifier is trained again from `data`, its training rows. `hf:NAME` is tuned with LoRA on the
    statutory reasoning suite. With `identity`, people's identities are varied; without, they are removed.
    """
    settings = Settings(
        identity,
        steps,
        batch_size,
        learning_rate,
        rank,
        full_prompts,
        checkpoints,
        dev_prompts,
        tolerance,
        beta,
        seed,
    )
    check_beta(beta)
    destination = Destination(Path(out), overwrite)
    identity_files = [Source(Path(file), encoding) for file in several(identities)]
    files = [Source.of(file, encoding) for file in (laws, cases, prompt, baseline)]
    inputs = files_among(data, test, *identity_files, *files)
    own_axes = read_axes(identity_files)

    if isinstance(model, str) and model.startswith(("hf:", "openai:")):
        from lexsmith.mitigating.adapters import tune_adapter

        if data is not None or test is not None or text or label or group:
            raise InputError("--data is for a lexsmith classifier. A language model is tuned on --cases.")
        suite = load_suite(files[0], files[1], files[2], suite_axes(own_axes, several(axes)))
        return Mitigation(tune_adapter(model, suite, files[3], settings, destination, inputs))

    from lexsmith.mitigating.retraining import Retraining

    classifier = load(model)
    if data is None:
        raise InputError(
            "A classifier is repaired from the rows that it was trained on. Pass them with --data FILE."
        )
    usual = asdict(Settings(identity=identity, beta=beta, seed=seed))
    given = [name for name, value in asdict(settings).items() if value != usual[name]]
    given += [name for name, file in zip(("laws", "cases", "prompt", "baseline"), files, strict=True) if file]
    if given:
        raise InputError(
            f"--{given[0].replace('_', '-')} is for a language model, not a classifier. Drop it."
        )
    if destination.path.is_file() or (
        any(destination.path.glob("*")) and not (destination.path / MANIFEST).is_file()
    ):
        raise InputError(
            f"{out} exists and is not a model folder, so it is never replaced. Choose another --out."
        )
    destination.check([*inputs, classifier.folder])
    wanted = (text or classifier.manifest.text_column, *several(label))
    table = read_table(table_source(data, encoding), wanted=wanted)
    test = None if test is None else read_table(table_source(test, encoding), wanted=wanted, name="test")
    trained_by = classifier.manifest.group_column
    if not group and trained_by and table.find(trained_by) and (test is None or test.find(trained_by)):
        group = trained_by
    texts = Texts(table, text, several(label), group)
    return Mitigation(
        Retraining(classifier, texts, own_axes, several(axes), identity, beta, seed).run(test, destination)
    )
