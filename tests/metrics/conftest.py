import pytest
from typer.testing import CliRunner

from tensaku.cli import app


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in a new folder. A TensakuError is raised, not printed."""
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, line, catch_exceptions=False)


@pytest.fixture
def write(tmp_path):
    def write(name, lines, encoding="utf-8"):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding)

    return write
