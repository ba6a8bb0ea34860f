"""Paths as people type them."""

import os
from pathlib import Path


def expand_home(path: str | os.PathLike[str]) -> Path:
    """As a shell does. `Path.expanduser` fails on a name like `~notes.tsv`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
