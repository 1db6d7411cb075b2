import os
from pathlib import Path

import pytest
import toy_data
from hypothesis import settings

import lexsmith
from lexsmith.cli.main import main
from lexsmith.core.progress import log

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# Whether a job moves to worker processes depends on the clock, so only the tests of that allow it.
os.environ["LOKY_MAX_CPU_COUNT"] = "1"


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(os.environ.get("LEXSMITH_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public data sets are absent; set LEXSMITH_DATA")
    return folder


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("LEXSMITH_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return str(toy_data.save_tiny_encoder(tmp_path_factory.mktemp("encoder")))


@pytest.fixture(scope="session")
def masked_model(tmp_path_factory):
    from miniature_language_models import save_masked_model

    return str(save_masked_model(tmp_path_factory.mktemp("masked")))


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory):
    """A linear model with the head `label`. Tests must not change its folder."""
    folder = tmp_path_factory.mktemp("toy") / "model"
    lexsmith.train(toy_data.rows(), folder, model="linear", group="")
    return folder


@pytest.fixture
def run(capsys, monkeypatch):
    """Run the command line in this process: (exit status, standard output, standard error)."""

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["lexsmith", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture(autouse=True)
def library_logging():
    """The command line redirects the log, which would hide it from later tests."""
    yield
    log.handlers, log.propagate = [], True
