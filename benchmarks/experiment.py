"""Running part of the workflow, and reading what each of its jobs used."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inputs import DEMO
from timing import TENSAKU, timed_program

from tensaku.store.files import read_json, write_json

MODEL = "results/smt/char-char/model"
UNUSED_TEST = {"demo": str(DEMO / "test.tsv")}  # a config must name one; no target here reads it


@dataclass(frozen=True)
class Step:
    cpu: float
    wall: float
    memory_mb: int


@dataclass(frozen=True)
class Run:
    steps: dict[str, Step]  # by rule and wildcards, in the order in which they ended
    cpu: float  # also counts Snakemake, and starting Python for each job
    wall: float


def run_workflow(
    folder: Path, config: Mapping[str, Any], targets: Sequence[str], cores: int
) -> Run:
    """`folder` must hold no earlier results, or steps would be skipped."""
    write_json(folder / "config.json", config)
    options = ["--configfile", "config.json", "--cores", str(cores), "--quiet", "rules", "host"]
    whole = timed_program([TENSAKU, "run", *targets, *options], cwd=folder)
    files = sorted(folder.glob("results/logs/**/*.json"), key=lambda file: file.stat().st_mtime)
    steps = {
        " ".join([record["rule"], *record["wildcards"].values()]): Step(
            record["cpu_seconds"], record["seconds"], record["memory_mb"]
        )
        for record in map(read_json, files)
    }
    return Run(steps, whole.cpu, whole.wall)
