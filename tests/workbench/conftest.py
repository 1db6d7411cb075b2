from contextlib import closing

import pytest

from lexsmith.workbench.uploads import Upload
from lexsmith.workbench.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    with closing(Workspace(tmp_path / "workspace")) as opened:
        yield opened


@pytest.fixture
def upload(tmp_path_factory):
    def upload(name, content):
        made = Upload.into(tmp_path_factory.mktemp("upload"), name)
        made.path.write_bytes(content.encode() if isinstance(content, str) else content)
        return made

    return upload
