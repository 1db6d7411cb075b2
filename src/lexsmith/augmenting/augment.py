"""`lexsmith augment`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_args

from lexsmith.augmenting.doubts import teacher_doubts
from lexsmith.augmenting.harvest import Tally
from lexsmith.augmenting.making import StoppedEarlyError, make_examples
from lexsmith.augmenting.options import Options, checked_methods
from lexsmith.augmenting.terms import read_terms
from lexsmith.core.errors import InputError
from lexsmith.core.files import Destination, Source
from lexsmith.core.progress import log
from lexsmith.core.results import Result
from lexsmith.core.task import Example, Head, Origin, Task
from lexsmith.language_models.prompting.opening import Model
from lexsmith.tables.checks import keep_usable
from lexsmith.tables.examples import LabelledColumns, as_list, head_settings, read_examples
from lexsmith.tables.labels import UNKNOWN, HeadSettings, infer_head, label_key, read_cells
from lexsmith.tables.table import Table, cell_text, records
from lexsmith.tables.tables import TableLike, files_among, read_table, table_source
from lexsmith.tables.texts import Paths, as_sources
from lexsmith.tables.writers import check_table_output, write_table

_ADDED_COLUMNS = ("origin", "method", "parent")
# The methods that each option is for. Given without one of them, it would be ignored in silence.
_USED_BY = {
    "vectors": ("vectors",),
    "identities": ("identity",),
    "generator": ("generate", "hybrid"),
    "continuer": ("continue",),
    "scenarios": ("generate", "continue", "hybrid"),
}


@dataclass(frozen=True)
class Augmented(Result):
    """What `augment` returns."""

    rows: list[dict[str, Any]]
    """The given rows and the new ones, as they are written."""
    tallies: list[Tally]

    def summary(self) -> dict[str, Any]:
        new = sum(tally.kept for tally in self.tallies)
        return {"rows": len(self.rows), "new_rows": new, "methods": [asdict(tally) for tally in self.tallies]}

    def _headline(self) -> str:
        return f"{len(self.rows):,} rows, {sum(tally.kept for tally in self.tallies):,} of them new"

    def _rows(self) -> list[dict[str, Any]]:
        return self.rows


def augment(
    data: TableLike,
    out: str | Path | None = None,
    *,
    method: str | Sequence[str] = (),
    variants: int = 2,
    share: float = 0.15,
    per_label: int = 25,
    fill_to: int | None = None,
    protect: str | Path | Sequence[str | Path] = (),
    masked_model: str | None = None,
    vectors: str | Path | None = None,
    identities: Paths = (),
    generator: str | None = None,
    continuer: str | None = None,
    scenarios: TableLike | None = None,
    shots: int = 2,
    temperature: float = 0.8,
    teacher: Model = "linear",
    base_url: str | None = None,
    cache: bool = True,
    concurrency: int = 8,
    timeout: float = 60.0,
    text: str = "text",
    label: str | Sequence[str] = (),
    multi_label: str | Sequence[str] = (),
    group: str | None = None,
    task: str | Path | None = None,
    seed: int = 0,
    encoding: str | None = None,
    overwrite: bool = False,
) -> Augmented:
    """Make new rows from labelled ones, and write both to `out` if it is given.

    The options are those of the command. If a method fails, the rows made so far are written before the
    error, a `StoppedEarlyError`, is raised.
    """
    terms = [protect] if isinstance(protect, str | Path) else protect
    writer_is_served = "openai:" in f"{generator} {continuer}"
    if base_url and not (writer_is_served or str(teacher).startswith("openai:")):
        raise InputError("--base-url needs a model on that server. Add --generator openai:NAME.")
    settings = Options(
        variants=variants,
        share=share,
        protect=read_terms(terms, encoding),
        masked_model=masked_model,
        vectors=Source.of(vectors, encoding),
        identities=as_sources(identities, encoding),
        generator=generator,
        continuer=continuer,
        scenarios=None
        if scenarios is None
        else read_table(table_source(scenarios, encoding), wanted=("scenario",), name="scenarios"),
        per_label=per_label,
        fill_to=fill_to,
        shots=shots,
        temperature=temperature,
        base_url=base_url if writer_is_served else None,
        cache=cache,
        concurrency=concurrency,
        timeout=timeout,
    )
    methods = _methods(as_list(method), settings)
    if destination := Destination.of(out, overwrite):
        files = files_among(data, task, scenarios, vectors, *settings.identities, *terms)
        check_table_output(destination, inputs=[file for file in files if file.suffix])
    columns = LabelledColumns(text, head_settings(label, multi_label, None, task), group)
    table = columns.read(table_source(data, encoding), "data")
    heads, examples = _read(table, columns)
    doubts = teacher_doubts(teacher, examples, Task(heads), base_url, seed)

    def finish(new: list[Example], tallies: list[Tally]) -> Augmented:
        written = _with_new_rows(table, columns, heads, new)
        if destination:
            write_table(written, destination)
        return Augmented(list(records(written)), tallies)

    try:
        return finish(*make_examples(examples, Task(heads), methods, settings, seed, doubts))
    except StoppedEarlyError as error:
        if out is None or not error.examples:
            raise
        finish(error.examples, error.tallies)
        message = f"{error} The {len(error.examples):,} new rows made so far are in {out}."
        raise StoppedEarlyError(message, error.examples, error.tallies) from error


def _methods(named: Sequence[str], options: Options) -> list[str]:
    """Without --method, the options say what is meant."""
    given = {option: users for option, users in _USED_BY.items() if getattr(options, option)}
    implied = [users[0] for option, users in given.items() if option != "scenarios" or not options.continuer]
    methods = checked_methods(named or implied or ["masked"])
    for option, users in given.items():
        if not set(users) & set(methods):
            raise InputError(f"--{option} is for --method {users[0]}. Add that method, or drop the option.")
    return methods


def _read(table: Table, columns: LabelledColumns) -> tuple[tuple[Head, ...], list[Example]]:
    """The rows that can be augmented. A table without a label column can be, by substitution."""
    _check_added_columns(table)
    named = {name: own for name, own in columns.heads_of(table).items() if columns.heads or table.find(name)}
    heads = tuple(_head(table, name, settings) for name, settings in named.items())
    examples = read_examples(table, heads, columns.text, columns.group)
    if not heads:
        log.warning(
            '%s has no column "label", so no teacher checks the new rows. Name one with --label.', table.name
        )
        if not (examples := [example for example in examples if example.text.strip()]):
            raise InputError(f"{table.name}: no row has a text.")
        return heads, examples
    usable = keep_usable(examples, table.name)
    for note in usable.notes:
        log.warning("%s", note.replace("Left out", "Not augmented"))
    return heads, usable.examples


def _head(table: Table, name: str, settings: HeadSettings) -> Head:
    """Unlike training, augmentation can do with the rows of one label."""
    labels = tuple({label for cell in read_cells(table.values(name), False) for label in cell or ()})
    if len(labels) != 1 or settings.multi_label:
        return infer_head(table, name, settings)
    described = {label_key(label): text for label, text in settings.descriptions.items()}
    return Head(name, labels, descriptions={labels[0]: described.get(label_key(labels[0]), "")})


def _check_added_columns(table: Table) -> None:
    """They may come from an earlier run. The user's own columns must not be mixed with them."""
    origins = set(map(label_key, table.strings("origin"))) if table.find("origin") else None
    is_ours = origins is not None and origins <= {"", *get_args(Origin)}
    for name in _ADDED_COLUMNS:
        if not is_ours and (column := table.find(name)):
            raise InputError(
                f'{table.name}: the output needs the name "{column}" for its own use. Rename that column.'
            )


def _with_new_rows(
    table: Table, columns: LabelledColumns, heads: Sequence[Head], new: Sequence[Example]
) -> dict[str, list[Any]]:
    """Each given row is followed by its variants, which copy its other cells. Written rows come last."""
    origin, method, parent = (table.find(name) or name for name in _ADDED_COLUMNS)
    # In a criminal case's record, `text` is another name for `fact`, and the labels are implied by `meta`.
    given = table.columns | {table.column(head.name): table.values(head.name) for head in heads}
    text = next(name for name, cells in given.items() if cells is table.values(columns.text))
    groups = table.values(columns.group) if columns.group else []
    group_cells = (
        dict(zip(map(label_key, table.strings(columns.group)), groups, strict=True)) if columns.group else {}
    )

    def made(example: Example, cells: Mapping[str, Any]) -> dict[str, Any]:
        return {
            **cells,
            text: example.text,
            origin: example.origin,
            method: example.method,
            parent: ";".join(example.parents),
        }

    def written(example: Example) -> dict[str, Any]:
        cells = {table.column(head.name): _label_cell(table, head, example) for head in heads}
        if columns.group:
            cells[table.column(columns.group)] = group_cells.get(example.group or "")
        return made(example, cells)

    by_source = defaultdict(list)
    for example in new:
        by_source[example.row].append(example)
    rows = []
    for number, cells in zip(table.rows, records(given), strict=True):
        rows.append(cells | {origin: cells.get(origin) or "labelled"})
        rows += [made(variant, cells) for variant in by_source[number]]
    rows += map(written, by_source[0])
    return {name: [row.get(name) for row in rows] for name in dict.fromkeys([*given, origin, method, parent])}


def _label_cell(table: Table, head: Head, example: Example) -> Any:
    """A written row's labels, in the form that the column has."""
    labels, cells = example.labels.get(head.name), table.values(head.name)
    if labels is None:
        return UNKNOWN if head.multi_label else None
    if head.multi_label:
        return list(labels) if any(isinstance(cell, list) for cell in cells[:100]) else ";".join(labels)
    typed = (cell for cell in cells if isinstance(cell, int | float) and cell_text(cell) == labels[0])
    return labels[0] if isinstance(cells[0], str) else next(typed, labels[0])
