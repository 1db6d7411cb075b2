import pytest
from scripted_server import scripted_host

from lexsmith.language_models import server


@pytest.fixture
def host(monkeypatch):
    monkeypatch.setattr(server, "FIRST_PAUSE", 0.001)
    with scripted_host() as host:
        yield host
