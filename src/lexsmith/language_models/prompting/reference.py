"""A classifier by name, so that another process can open it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lexsmith.core.files import Source
from lexsmith.core.predictions import Classifier
from lexsmith.core.task import Task
from lexsmith.language_models.prompting.opening import Model, open_classifier
from lexsmith.runtime.decisions import BaseRate
from lexsmith.runtime.model import SavedModel


@dataclass(frozen=True)
class ModelReference:
    """The arguments of `open_classifier`. A copy by pickle leaves the open classifier behind."""

    model: Model
    task: Source | None = None
    base_url: str | None = None
    base_rate: BaseRate | None = None
    default_task: Callable[[], Task] | None = None

    @cached_property
    def classifier(self) -> Classifier:
        return open_classifier(self.model, self.task, self.base_url, self.base_rate, self.default_task)

    @property
    def version(self) -> str:
        """Changes when the answers may."""
        model = self.classifier
        if isinstance(model, SavedModel):
            return repr((model.manifest, model.base_rate))
        return repr((str(self.model), model.task, self.task and self.task.path.read_bytes()))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "classifier"}
