"""`lexsmith predict`: from tables and documents to the same rows with predictions, a part at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from lexsmith.batch.folder import map_to_parts, parts_folder
from lexsmith.batch.mapping import map_inputs, suits_workers
from lexsmith.core.errors import InputError, UnreadFilesError
from lexsmith.core.files import Destination, Source
from lexsmith.core.progress import log
from lexsmith.core.results import counted
from lexsmith.language_models.prompting.opening import Model, text_column
from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.predicting.outputs import (
    UNFAMILIAR,
    Predicted,
    PredictedRows,
    PredictedRowsOnDisk,
    Tally,
    details,
)
from lexsmith.runtime.decisions import BaseRate, at_precision, shortfalls
from lexsmith.runtime.model import SavedModel
from lexsmith.tables.formats.frames import open_in_memory
from lexsmith.tables.formats.workbooks import check_fits_in_workbook
from lexsmith.tables.table import Columns, Table, records
from lexsmith.tables.table_file import TableFile
from lexsmith.tables.tables import TableLike
from lexsmith.tables.texts import SENTENCE_COLUMNS, Paths, TextSource, open_texts, read_texts, text_inputs
from lexsmith.tables.writers import LINE_SUFFIXES, check_table_output, write_lines, write_parts


def predict(
    model: Model,
    paths: Paths | TableLike = (),
    *,
    texts: Sequence[str] | TableLike | None = None,
    out: str | Path | None = None,
    text: str | None = None,
    sentences: bool = False,
    top: int = 0,
    explain: bool = False,
    precision: float | None = None,
    base_rate: BaseRate | None = None,
    task: str | Path | None = None,
    base_url: str | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
    low_memory: bool = False,
    ray: str | None = None,
) -> PredictedRows | PredictedRowsOnDisk:
    """A list with a record for each row of the tables, sentence of the documents or one of `texts`, in order.

    `texts` is a list of texts, a list of dicts or a data frame. A record holds the input's fields,
    `predicted`, `probabilities` and `unfamiliar`; `to_frame()` gives them all as a data frame. With
    `precision`, `predicted` is None where the model must abstain for that share of its answers to be right.
    If some documents cannot be read, the rest are done and written to `out`, and then `UnreadFilesError` is
    raised. With `low_memory` the records wait in a temporary file. With `ray` they are only in the
    folder `out`.
    """
    inputs = text_inputs(paths, encoding)
    if isinstance(texts, str | Path) or bool(inputs) == (texts is not None):
        raise InputError("Give either paths or a list of texts, as in predict(model, texts=[text]).")
    reference = ModelReference(model, Source.of(task, encoding), base_url, base_rate)
    if texts is not None:
        inputs = [open_in_memory("texts", texts, text or text_column(reference.classifier))]
    run = start(
        reference, inputs, Destination.of(out, overwrite), ray, text, sentences, top, explain, precision
    )
    result = PredictedRowsOnDisk() if low_memory else PredictedRows()

    def kept() -> Iterator[Predicted]:
        for part in run.parts():
            result.extend(records(part.nested))
            yield part

    if run.out:
        run.write(run.out, kept())
    else:
        for _ in kept():
            pass
    if run.failures:
        raise UnreadFilesError(run.failures, result)
    return result


@dataclass(frozen=True)
class Predictor:
    """The job that workers get."""

    model: ModelReference
    text: str
    header: Sequence[str]
    """The columns of all inputs together, which every part has."""
    text_header: str
    """The text column is one column, however each file spells it."""
    top: int
    explain: bool
    precision: float | None

    def __call__(self, item: Table | Source, failures: list[str]) -> Iterator[Predicted]:
        return map(
            self.predict, [item] if isinstance(item, Table) else read_texts([item], self.text, failures)
        )

    def tallied(
        self, suffix: str | None, item: Table | Source, failures: list[str]
    ) -> Iterator[tuple[Tally, Predicted | bytes]]:
        for part in self(item, failures):
            yield Tally.of(part.predictions), part.lines(suffix) if suffix else part

    def flat_rows(self, item: Table | Source, failures: list[str]) -> Iterator[dict[str, Any]]:
        return (row for part in self(item, failures) for row in records(part.flat))

    def predict(self, table: Table) -> Predicted:
        texts, classifier = table.texts(self.text), self.model.classifier
        predictions = classifier.predict(texts)
        extras = details(classifier, texts, predictions, self.top, self.explain)
        if self.precision is not None:
            if not isinstance(classifier, SavedModel):
                raise InputError(
                    "--precision needs calibrated probabilities, which only a trained model has."
                )
            predictions = at_precision(predictions, classifier.rules, self.precision)
        return Predicted(self.inputs(table), predictions, extras, self.precision is not None)

    def inputs(self, table: Table) -> Columns:
        own = _renamed(table, self.text, self.text_header)
        return {name: own.get(name) or [None] * len(table.rows) for name in self.header}

    def no_rows(self) -> Predicted:
        return self.predict(Table("", {self.text: []}, []))


@dataclass
class PredictionRun:
    """Inputs and an output that have been checked, and a model that is open."""

    predictor: Predictor
    sources: Sequence[TextSource]
    out: Destination | None
    ray: str | None
    failures: list[str] = field(default_factory=list)
    rows: int = 0
    """Predicted so far."""

    def parts(self) -> Iterator[Predicted]:
        return self._results(None)

    def lines(self, suffix: str) -> Iterator[bytes]:
        """A file's content. Workers make it, or writing would keep them all waiting for this process."""
        yield self.predictor.no_rows().lines(suffix, with_header=True)
        yield from self._results(suffix)

    def _results(self, suffix: str | None) -> Iterator[Any]:
        items: Iterable[Any] = (
            i for s in self.sources for i in (s.parts() if isinstance(s, TableFile) else [s])
        )
        total = sum(s.part_count if isinstance(s, TableFile) else 1 for s in self.sources)
        unfamiliar, answered = 0, Counter[str]()
        job = partial(self.predictor.tallied, suffix)
        for tally, part in map_inputs(
            job, items, self.failures, activity="Predicting", total=total, parallel=self._parallel
        ):
            self.rows += tally.rows
            unfamiliar += tally.unfamiliar
            answered.update(tally.answered)
            yield part
        if self.failures and not self.rows:
            raise UnreadFilesError(self.failures, [])
        if unfamiliar:
            log.info('Marked "%s", as like nothing in training: %s.', UNFAMILIAR, counted(unfamiliar, "row"))
        for name, count in answered.items() if self.predictor.precision else ():
            log.info('Answered "%s" for %s of %s.', name, f"{count:,}", counted(self.rows, "row"))

    def write(self, out: Destination, parts: Iterable[Predicted] | None = None) -> None:
        """`parts` are this run's, if the caller also wants them. With `ray` they are left alone."""
        job = self.predictor
        if self.ray:
            self.failures += map_to_parts(
                job.flat_rows,
                self.sources,
                out,
                schema=self._schema(),
                settings=repr((job.model.version, job.text, job.top, job.explain, job.precision)),
                ray=self.ray,
                parallel=self._parallel,
            )
            return
        if self.suffix == ".xlsx":
            check_fits_in_workbook(out.path, sum(table.height for table in self._tables))
        if parts is None and self.suffix in LINE_SUFFIXES:
            write_lines(self.lines(self.suffix), out)
        else:
            write_parts((part.shaped(self.suffix) for part in parts or self.parts()), out)

    @property
    def suffix(self) -> str:
        return ".parquet" if self.ray else self.out.path.suffix.lower() if self.out else ".jsonl"

    @property
    def _parallel(self) -> bool:
        return suits_workers(self.predictor.model.classifier)

    @property
    def _tables(self) -> list[TableFile]:
        return [source for source in self.sources if isinstance(source, TableFile)]

    def _schema(self) -> dict[str, Any]:
        """One for all parts, so that they can be read as one table."""
        import polars

        from lexsmith.tables.formats.parquet import schema_of

        samples: Iterable[Columns] = (self.predictor.inputs(part) for t in self._tables for part in t.parts())
        if len(self._tables) < len(self.sources):
            of_sentence = {name: [kind()] for name, kind in SENTENCE_COLUMNS.items()}
            samples = chain(samples, [of_sentence | {self.predictor.text_header: [""]}])
        inputs = schema_of(samples)
        kinds = [inputs[name] for name in self.predictor.header]
        names = list(self.predictor.no_rows().flat)
        by_prefix = {"probability": polars.Float64, "abstained": polars.Boolean, UNFAMILIAR: polars.Boolean}
        kinds += [by_prefix.get(name.partition("_")[0], polars.String) for name in names[len(kinds) :]]
        return dict(zip(names, kinds, strict=True))


def start(
    model: ModelReference,
    inputs: Sequence[TableLike],
    out: Destination | None,
    ray: str | None,
    text: str | None,
    sentences: bool,
    top: int,
    explain: bool,
    precision: float | None,
) -> PredictionRun:
    files = [each for each in inputs if isinstance(each, Source)]
    if ray:
        parts_folder(out)
        if len(files) < len(inputs):
            raise InputError("ray works on files. Write the texts to a table, and give its path.")
    elif out:
        check_table_output(out, inputs=files)
    text = text or text_column(model.classifier)
    sources = open_texts(inputs, text, sentences=sentences)
    of_documents = Table("", {name: [] for name in (*SENTENCE_COLUMNS, text)}, [])
    tables = [source.first_row() if isinstance(source, TableFile) else of_documents for source in sources]
    text_header = tables[0].column(text)
    header = list(dict.fromkeys(key for table in tables for key in _renamed(table, text, text_header)))
    run = PredictionRun(
        Predictor(model, text, header, text_header, top, explain, precision), sources, out, ray
    )
    for name, kept_as in zip(header, run.predictor.no_rows().shaped(run.suffix), strict=False):
        if name != kept_as:
            log.info('The input\'s column "%s" is kept as "%s".', name, kept_as)
    if precision and isinstance(saved := model.classifier, SavedModel):
        for notice in shortfalls(saved.rules, saved.task, precision):
            log.warning("%s", notice)
    return run


def _renamed(table: Table, text: str, name: str) -> Columns:
    own = table.column(text)
    return {name if key == own else key: cells for key, cells in table.columns.items()}
