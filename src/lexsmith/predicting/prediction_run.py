"""One run of `predict`, from files to files, a part at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from lexsmith.batch.job import Source, document_sources, parts_folder
from lexsmith.core.errors import InputError, UnreadFilesError
from lexsmith.core.progress import log, track
from lexsmith.language_models.prompting.opening import text_column
from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.predicting.predicting import Predicted, Predictor
from lexsmith.tables.formats.workbooks import check_fits_in_workbook
from lexsmith.tables.table import Columns
from lexsmith.tables.table_file import TableFile
from lexsmith.tables.texts import SENTENCE_COLUMNS, Paths, TextSource, as_paths, open_texts, read_texts
from lexsmith.tables.writers import check_table_output, write_parts

_NESTED_SUFFIXES = (".json", ".jsonl")


@dataclass
class PredictionRun:
    """Inputs that have been checked, and a model that is open."""

    predictor: Predictor
    sources: Sequence[TextSource]
    failures: list[str] = field(default_factory=list)
    rows: int = 0
    """Predicted so far."""

    def parts(self) -> Iterator[Predicted]:
        predictor = self.predictor
        tables = read_texts(self.sources, predictor.text, self.failures, predictor.model.encoding)
        total = sum(s.part_count if isinstance(s, TableFile) else 1 for s in self.sources)
        for table in track(tables, "Predicting", total):
            yield predictor.predict(table)
            self.rows += len(table.rows)
        if self.failures and not self.rows:
            raise UnreadFilesError(self.failures, [])

    def write(self, parts: Iterable[Predicted], out: Path, overwrite: bool) -> None:
        suffix = out.suffix.lower()
        if suffix == ".xlsx":
            check_fits_in_workbook(out, sum(table.height for table in self._tables))
        shaped = (part.nested if suffix in _NESTED_SUFFIXES else part.flat for part in parts)
        write_parts(shaped, out, overwrite)

    def write_on_ray(self, out: Path, address: str, overwrite: bool) -> None:
        from lexsmith.batch.running import run_on_ray

        predictor, sources = self.predictor, list[Source]()
        for each in self.sources:
            if isinstance(each, TableFile):
                sources.append(Source([Path(each.name)], each.parts, each.part_count))
            else:
                sources += document_sources([each.path])
        settings = repr((predictor.model.version, predictor.text, predictor.top, predictor.explain))
        self.failures += run_on_ray(predictor, settings, sources, self._schema(), out, address, overwrite)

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
        kinds += [
            polars.Float64 if n.startswith("probability_") else polars.String for n in names[len(kinds) :]
        ]
        return dict(zip(names, kinds, strict=True))


def start(
    model: ModelReference,
    paths: Paths,
    texts: Sequence[str] | None,
    out: str | Path | None,
    overwrite: bool,
    ray: str | None,
    text: str | None,
    sentences: bool,
    top: int,
    explain: bool,
) -> PredictionRun:
    files = as_paths(paths)
    if isinstance(texts, str) or bool(files) == (texts is not None):
        raise InputError("Give either paths or a list of texts, as in predict(model, texts=[text]).")
    if ray:
        parts_folder(out)
        if texts is not None:
            raise InputError("ray works on files. Write the texts to a table, and give its path.")
    elif out is not None:
        check_table_output(Path(out), overwrite, files)
    column = text or text_column(model.classifier)
    sources: Sequence[TextSource]
    if texts is None:
        sources = open_texts(files, column, model.encoding, sentences)
    else:
        rows = list(enumerate(zip(texts), start=1))
        sources = [TableFile("texts", [column], len(rows), rows.__iter__)]
    predictor = Predictor.of(model, sources, column, top, explain)
    is_flat = ray or (out is not None and Path(out).suffix.lower() not in _NESTED_SUFFIXES)
    written = predictor.no_rows().flat if is_flat else predictor.no_rows().nested
    for name, kept_as in zip(predictor.header, written, strict=False):
        if name != kept_as:
            log.info('The input\'s column "%s" is kept as "%s".', name, kept_as)
    return PredictionRun(predictor, sources)
