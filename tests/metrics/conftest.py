import pytest
import typer
from typer.testing import CliRunner

from tensaku.cli.m2 import m2
from tensaku.cli.score import score


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs `score` or `m2` in a new folder. A TensakuError is raised, not printed."""
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(score)
    app.command()(m2)
    return lambda line: CliRunner().invoke(app, line, catch_exceptions=False)


@pytest.fixture
def write(tmp_path):
    def write(name, lines, encoding="utf-8"):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding)

    return write
