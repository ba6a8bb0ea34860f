"""Handing fairseq's location from the rule that finds it to the jobs that run it.

Snakemake would run a script in fairseq's own environment, which has no tensaku.
"""

import os
from collections.abc import Iterable
from pathlib import Path


def put_on_path(location: Path | list[Path]) -> None:
    """`location` is the file that names fairseq-train, or empty for the built-in engine."""
    if isinstance(location, Path):
        os.environ["PATH"] = os.pathsep.join([str(_program(location).parent), os.environ["PATH"]])


def forget_removed(locations: Iterable[Path]) -> None:
    """Delete each note of a fairseq that is gone, so that the next job looks again."""
    for location in locations:
        if not _program(location).is_file():
            location.unlink()


def _program(location: Path) -> Path:
    return Path(os.fsdecode(location.read_bytes().strip())).absolute()
