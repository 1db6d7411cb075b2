"""`lexsmith overrulings`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lexsmith.batch.job import document_sources, parts_folder
from lexsmith.core.document import Document
from lexsmith.core.errors import InputError
from lexsmith.core.progress import track
from lexsmith.core.spool import Spool
from lexsmith.documents.read import find_documents, read_each
from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.reviewing.opinions.finding import Overruling, Overrulings, find_overrulings
from lexsmith.reviewing.opinions.presenting import to_markup
from lexsmith.reviewing.outputs.files import check_destination, write_findings
from lexsmith.tables.table import Columns
from lexsmith.tables.texts import Paths, as_paths


def overrulings(
    opinions: Paths,
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    encoding: str | None = None,
    low_memory: bool = False,
    ray: str | None = None,
) -> Overrulings:
    """Read files or folders of opinions. Files that cannot be read are listed in the result's `failures`.

    With `low_memory` the documents wait in a temporary file, and one without findings keeps only its name,
    unless `out` is a page. With `ray` the findings are only in `out`, a folder.
    """
    files, finder = (
        find_documents(as_paths(opinions)),
        Finder(ModelReference("overruling", encoding=encoding)),
    )
    if ray:
        return Overrulings((), (), tuple(_on_ray(finder, files, parts_folder(out), ray, overwrite)))
    if out is not None:
        check_destination(Path(out), files, overwrite)
    keeps_text = not low_memory or Path(out or "").suffix.lower() == ".html"
    failures, findings = list[str](), list[Overruling]()

    def searched() -> Iterator[Document]:
        for document, found in finder.search(track(files, "Reading"), failures):
            findings.extend(found)
            yield document if found or keeps_text else Document(document.file, "", (), ())

    documents = Spool(searched()) if low_memory else tuple(searched())
    if not documents:
        raise InputError(" ".join(failures) or "No opinion was given. Name a file or a folder.")
    result = Overrulings(tuple(findings), documents, tuple(failures))
    if out is not None:
        write_findings(to_markup(result), result.sections(), Path(out), overwrite)
    return result


@dataclass(frozen=True)
class Finder:
    model: ModelReference

    def search(
        self, files: Iterable[Path], failures: list[str]
    ) -> Iterator[tuple[Document, list[Overruling]]]:
        for document in read_each(files, failures, self.model.encoding):
            yield document, find_overrulings(document, self.model.classifier)

    def results(self, piece: Sequence[Path], failures: list[str]) -> Columns:
        """For a cluster: a row for each finding."""
        rows = [each.record() for _, found in self.search(piece, failures) for each in found]
        return {name: [row[name] for row in rows] for name in Overruling.__dataclass_fields__}


def _on_ray(finder: Finder, files: Sequence[Path], out: Path, address: str, overwrite: bool) -> list[str]:
    from lexsmith.batch.running import run_on_ray
    from lexsmith.tables.formats.parquet import schema_of_fields

    sources, schema = document_sources(files), schema_of_fields(Overruling)
    return run_on_ray(finder, finder.model.version, sources, schema, out, address, overwrite)
