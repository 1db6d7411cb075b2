from importlib.metadata import version
from pathlib import Path

import pytest

import lexsmith
from lexsmith.cli.main import app

COMMANDS = """train predict evaluate augment prepare review compare overrulings citations audit
    mitigate extract serve""".split()


def test_the_version(run):
    assert run("--version")[:2] == (0, f"lexsmith {version('lexsmith')}\n")


def test_these_are_all_the_commands():
    assert [command.callback.__name__ for command in app.registered_commands] == COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_a_function_and_docs(run, name):
    status, output, _ = run(name, "--help")
    assert status == 0 and f"lexsmith {name}" in output
    assert getattr(lexsmith, name).__name__ == name
    pages = (Path(__file__).parents[2] / "docs").glob("*.md")
    assert any(f"lexsmith {name}" in page.read_text(encoding="utf-8") for page in pages)
