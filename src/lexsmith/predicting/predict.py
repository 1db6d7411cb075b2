"""`lexsmith predict`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from lexsmith.batch.job import parts_folder
from lexsmith.core.errors import UnreadFilesError
from lexsmith.core.spool import Spool
from lexsmith.language_models.prompting.opening import Model
from lexsmith.language_models.prompting.reference import ModelReference
from lexsmith.predicting.predicting import Predicted
from lexsmith.predicting.prediction_run import start
from lexsmith.runtime.base_rates import BaseRate
from lexsmith.tables.table import records
from lexsmith.tables.texts import Paths


def predict(
    model: Model,
    paths: Paths = (),
    *,
    texts: Sequence[str] | None = None,
    out: str | Path | None = None,
    text: str | None = None,
    sentences: bool = False,
    top: int = 0,
    explain: bool = False,
    base_rate: BaseRate | None = None,
    task: str | Path | None = None,
    base_url: str | None = None,
    encoding: str | None = None,
    overwrite: bool = False,
    low_memory: bool = False,
    ray: str | None = None,
) -> Sequence[dict[str, Any]]:
    """A record for each row of the tables, sentence of the documents, or one of `texts`, in order.

    It holds the input's fields, `predicted` and `probabilities`. If some documents cannot be read, the
    rest are done and written to `out`, and then `UnreadFilesError` is raised. With `low_memory` the records
    wait in a temporary file. With `ray` they are only in `out`, a folder.
    """
    reference = ModelReference(model, task, base_url, base_rate, encoding)
    run = start(reference, paths, texts, out, overwrite, ray, text, sentences, top, explain)
    result: Any = Spool() if low_memory else []

    def kept(parts: Iterable[Predicted]) -> Iterator[Predicted]:
        for part in parts:
            result.extend(records(part.nested))
            yield part

    if ray:
        run.write_on_ray(parts_folder(out), ray, overwrite)
    elif out is not None:
        run.write(kept(run.parts()), Path(out), overwrite)
    else:
        result.extend(record for part in run.parts() for record in records(part.nested))
    if run.failures:
        raise UnreadFilesError(run.failures, result)
    return result
