"""Real runs of the workflow, on a slice of the demo corpus with the smallest models."""

import csv
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import yaml

from tensaku.resources import workflow_root
from tensaku.settings.experiment import merge

TENSAKU = str(Path(sys.executable).with_name("tensaku"))

CONFIG = {
    "data": {
        "train": "train.tsv",
        "dev": "dev.tsv",
        "test": {"held": "test.tsv"},
        "monolingual": "clean.txt",
    },
    "nmt": {"size": "small", "layers": 1, "embedding": 16, "channels": 16, "max_epochs": 2},
    "smt": {"mert": {"iterations": 1, "restarts": 1, "nbest": 10}},
}
RESERVED = "(^_^)｜［笑］＜３ & a@@ b ▁ <s> |||"
AWKWARD_ROWS = {
    "train": [
        f"{RESERVED}を好き\t{RESERVED}が好き",
        "学生\u2028でした\t学生\u0085です",
        "猫を\0好き\t猫が\0好き",
    ],
    "dev": ["\t猫が好きです。"],
    "test": [
        "<script>alert(1)</script>\t<script>alert(1)</script>",
        "=1+1\t=1+1",
        f"{'あ' * 1100}\t{'あ' * 1099}",
    ],
}


class Project:
    """A user's folder, with corpora and a config."""

    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results"
        self.config = CONFIG
        self.env = {"CUDA_VISIBLE_DEVICES": ""}

    def fill(self):
        self.folder.mkdir()
        demo = workflow_root() / "demo"
        for name, count in (("train", 150), ("dev", 8), ("test", 8)):
            rows = (demo / f"{name}.tsv").read_text().splitlines()[:count]
            self.write(f"{name}.tsv", rows + AWKWARD_ROWS[name])
        self.write("clean.txt", (demo / "monolingual.txt").read_text().splitlines()[:150])
        return self

    def write(self, name, lines):
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))

    def change(self, **changes):
        self.config = merge(self.config, changes)
        return self

    @contextmanager
    def started(self, *arguments, cores=2, program=(TENSAKU, "run")):
        (self.folder / "config.yaml").write_text(yaml.safe_dump(self.config))
        limit = ["--cores", str(cores)] if cores else []
        with (self.folder / "terminal.txt").open("w") as terminal:
            process = subprocess.Popen(
                [*program, *arguments, *limit, "--configfile", "config.yaml"],
                cwd=self.folder,
                env=os.environ | self.env,
                stdout=terminal,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def run(self, *arguments, succeeds=True, **options):
        with self.started(*arguments, **options) as process:
            process.wait(1500)
        assert (process.returncode == 0) == succeeds, self.printed()
        assert "Traceback" not in self.printed(), self.printed()
        return self.printed()

    def printed(self):
        return (self.folder / "terminal.txt").read_text(errors="replace")

    def wait_for(self, pattern, process):
        while not re.search(pattern, self.printed()):
            assert process.poll() is None, self.printed()
            time.sleep(0.02)

    def jobs(self, *arguments):
        """How many jobs of each rule a run starts."""
        rules = re.findall(r"^(?:local)?rule (\w+):", self.run(*arguments), re.MULTILINE)
        return Counter(rule for rule in rules if rule != "all")

    def scores(self, output="results"):
        with (self.folder / output / "scores.tsv").open() as file:
            return list(csv.DictReader(file, delimiter="\t"))

    def tensaku(self, *arguments, given=""):
        done = subprocess.run(
            [TENSAKU, *map(str, arguments)],
            input=given.encode(),
            cwd=self.folder,
            capture_output=True,
        )
        assert b"Traceback" not in done.stderr, done.stderr.decode()
        return done.returncode, done.stdout.decode(), done.stderr.decode()


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    return lambda: Project(tmp_path_factory.mktemp("project") / "実験 1").fill()


@pytest.fixture
def project(new_project):
    return new_project()


@pytest.fixture(scope="session")
def finished(new_project):
    """All six systems, trained once. Tests that change anything take `copied`."""
    done = new_project()
    done.first_run = done.run()
    return done


@pytest.fixture
def copied(finished, tmp_path):
    return Project(shutil.copytree(finished.folder, tmp_path / "実験 2"))


def pytest_itemcollected(item):
    if "finished" in item.fixturenames:
        item.add_marker(pytest.mark.xdist_group("finished"))
