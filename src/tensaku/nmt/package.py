"""Putting a model folder together."""

import shutil
from pathlib import Path

from tensaku.nmt import layout
from tensaku.store.model import Manifest, write_model


def package(prepared: Path, trained: Path, manifest: Manifest, out: Path) -> None:
    files = [*layout.text_files(prepared), trained / layout.WEIGHTS, trained / layout.TRAINING]
    with write_model(out, manifest) as folder:
        for path in files:
            shutil.copyfile(path, folder / path.name)
