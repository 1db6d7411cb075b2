from contextlib import closing

import pytest

from lexsmith.training import architectures
from lexsmith.workbench.uploads import Upload
from lexsmith.workbench.workspace import Workspace


@pytest.fixture
def workspace(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(architectures, "SMALL_ENCODER", str(tmp_path_factory.mktemp("no encoder")))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", architectures.SMALL_ENCODER)
    with closing(Workspace(tmp_path / "workspace")) as opened:
        yield opened


@pytest.fixture
def upload(tmp_path_factory):
    def upload(name, content):
        made = Upload.into(tmp_path_factory.mktemp("upload"), name)
        made.path.write_bytes(content.encode() if isinstance(content, str) else content)
        return made

    return upload
