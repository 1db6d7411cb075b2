"""`lexsmith train`. A run is the function `run`, from top to bottom."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination, Source
from lexsmith.evaluation.label_errors import check_label_errors_output, write_by_doubt
from lexsmith.evaluation.report import Report
from lexsmith.language_models.cache import cache_file
from lexsmith.language_models.prompting.opening import prompted
from lexsmith.learners.candidates import Candidate
from lexsmith.learners.processes import on_main
from lexsmith.learners.validation import plan_validation
from lexsmith.runtime.manifest import MANIFEST, checksum
from lexsmith.tables.examples import LabelledColumns, head_settings
from lexsmith.tables.tables import TableLike, files_among, table_source
from lexsmith.tables.task_file import PromptSettings, read_task_file
from lexsmith.tables.texts import Paths, text_inputs
from lexsmith.training import saving
from lexsmith.training.architectures import Architectures
from lexsmith.training.doubting import doubts_of
from lexsmith.training.reading import (
    Inputs,
    announce,
    check_described,
    checked,
    read_labelled,
    with_unlabelled,
)
from lexsmith.training.selection import Selection
from lexsmith.training.settings import Settings
from lexsmith.training.shares import follow_shares
from lexsmith.training.teaching import taught


def train(
    data: TableLike | None = None,
    out: str | Path | None = None,
    *,
    unlabeled: Paths | TableLike = (),
    dev: TableLike | None = None,
    text: str = "text",
    label: str | Sequence[str] = (),
    multi_label: str | Sequence[str] = (),
    group: str | None = None,
    positive: str | None = None,
    task: str | Path | None = None,
    min_count: int = 2,
    model: str = "auto",
    effort: str = "normal",
    teacher: str | None = None,
    encoder: str | None = None,
    lora: bool = False,
    rounds: int = 3,
    epochs: int | None = None,
    learning_rate: float | None = None,
    max_length: int | None = None,
    max_size: float | None = None,
    script: str | None = None,
    adapter_only: bool = False,
    augment: str | Sequence[str] = (),
    protect: str | Sequence[str] = (),
    generator: str | None = None,
    base_url: str | None = None,
    search: bool = False,
    search_minutes: float = 5,
    runs: int = 1,
    seed: int = 0,
    label_errors: str | Path | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
) -> Report:
    """Train a classifier on labelled rows, save it as the folder `out`, and return its report.

    `data` and `dev` are files, data frames or lists of dictionaries. `unlabeled` is one of those, or any
    number of paths of tables, documents and folders. The other options are those of the command.
    With no `data`, the model learns from the descriptions in `task` and from `unlabeled`.
    """
    if out is None:
        raise InputError("Name the model folder to write, with out=.")
    settings = Settings.among(locals())
    columns = LabelledColumns(text, head_settings(label, multi_label, positive, task), group)
    dev = None if dev is None else table_source(dev, encoding)
    prompt = read_task_file(Source(Path(task), encoding)).prompt if task else PromptSettings()
    inputs = Inputs(
        None if data is None else table_source(data, encoding),
        columns,
        dev,
        text_inputs(unlabeled, encoding),
        prompt,
        Destination.of(label_errors, overwrite),
    )
    destination = Destination(Path(out), overwrite)
    if inputs.label_errors:
        check_label_errors_output(
            inputs.label_errors, destination, files_among(data, dev, task, *inputs.unlabeled)
        )
    on_main(lambda: check_model_destination(destination, files_among(data, dev, task, *inputs.unlabeled)))
    # Kept out of the way, so that an interrupted run leaves nothing beside `out`.
    checkpoints = cache_file().parent / "checkpoints" / checksum(bytes(destination.path.resolve()))[:16]
    report = run(inputs, settings, destination, checkpoints)
    shutil.rmtree(checkpoints, ignore_errors=True)
    return report


def run(inputs: Inputs, settings: Settings, out: Destination, checkpoints: Path | None = None) -> Report:
    started, asked = time.monotonic(), settings.language_model

    # Read and check. The labels come first, so that a typo shows before any folder of documents is read.
    data = read_labelled(inputs, has_teacher=bool(asked))
    data = checked(data, 0 if asked else settings.min_count)
    data = with_unlabelled(data, inputs.unlabeled, settings.seed)
    announce(data)
    if not data.train and not asked:
        check_described(data, settings)
    if asked:
        data = on_main(
            lambda: taught(data, prompted(asked, data.task, inputs.prompt, settings.base_url), asked)
        )

    # Split.
    validation = plan_validation(data.train, data.dev, data.task, settings.seed, can_refit=settings.is_linear)
    texts = [example.text for example in (*data.train, *data.pool)]

    # Fit and choose.
    def fit_and_choose(seed: int) -> tuple[Selection, Candidate]:
        architectures = Architectures(data.task, texts, replace(settings, seed=seed), checkpoints)
        selection = Selection(architectures, validation, data.train, data.pool)
        return selection, selection.choose()

    selection, chosen = fit_and_choose(settings.seed)
    if not data.dev:
        selection.notes += follow_shares(chosen, [example.text for example in selection.read_pool])
    plain = selection.architectures.baseline()
    baseline = Candidate("the TF-IDF baseline", plain, validation) if data.train else None
    # Further runs have the next seeds and the same splits, and only add to the report.
    more = range(settings.seed + 1, settings.seed + settings.runs) if validation.examples else ()
    figures = [saving.figures_of(each) for each in (chosen, *(fit_and_choose(n)[1] for n in more)) if more]
    doubts = doubts_of(data, chosen, baseline, settings.seed) if baseline else []
    likely = [each for each in doubts if each.likely]
    finished = saving.TrainingRun(data, settings, selection, chosen, baseline, figures, started, likely)

    # Export and report. The folder appears whole, or not at all.
    def save() -> Report:
        with out.writing() as folder:
            saving.export(finished, folder)
            report = saving.report(finished, folder)
        if data.table and inputs.label_errors:
            write_by_doubt(data.table, data.task, doubts, inputs.label_errors)
        return report

    return on_main(save)


def check_model_destination(out: Destination, inputs: Sequence[Path] = ()) -> None:
    path = out.path
    if path.exists() and not (path / MANIFEST).is_file() and not (path.is_dir() and not any(path.iterdir())):
        raise InputError(
            f"{out} exists and is not a model folder, so it is never replaced. Choose another --out."
        )
    out.check(inputs)
