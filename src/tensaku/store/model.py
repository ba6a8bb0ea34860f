"""Model folders: the system's own files, and a manifest that says what they are."""

import platform
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from tensaku.errors import TensakuError
from tensaku.store.files import atomic, checksum, read_json, write_json
from tensaku.text.dictionary import DictionaryId
from tensaku.text.tokenise import Tokenization
from tensaku.version import __version__

FORMAT_VERSION = 1
MANIFEST = "model.json"

# Larger files are checked by size alone when a model opens, so that opening stays quick.
_LARGEST_CHECKSUMMED = 64 << 20
_LIBRARIES = ("fugashi", "mojimoji", "numpy", "sentencepiece", "sil-thot", "subword-nmt", "torch")


@dataclass(frozen=True)
class Manifest:
    """What a model is and where it came from."""

    system: Literal["nmt", "smt", "best", "detection"]
    engine: str
    tokenization: Tokenization
    dictionary: DictionaryId | None  # None where neither side is words
    settings: dict[str, Any]  # the system's section of the config
    seed: int | None = None
    experiment: dict[str, Any] = field(default_factory=dict)  # other keys that shaped it
    data: dict[str, str] = field(default_factory=dict)  # SHA-256 of each text it was made from
    versions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _File:
    size: int
    sha256: str


@contextmanager
def write_model(folder: Path, manifest: Manifest, editable: Collection[str] = ()) -> Iterator[Path]:
    """Yield an empty folder to fill. It is sealed and moved into place when the block completes.

    Users may change the files named in `editable`; a change to any other counts as damage.
    """
    with atomic(folder) as partial:
        partial.mkdir()
        yield partial
        files = {
            path.relative_to(partial).as_posix(): None
            if path.name in editable
            else {"size": path.stat().st_size, "sha256": checksum(path)}
            for path in sorted(partial.rglob("*"))
            if path.is_file()
        }
        fields = TypeAdapter(Manifest).dump_python(manifest, mode="json")
        fields["versions"] = _versions() | manifest.versions
        write_json(partial / MANIFEST, {"format_version": FORMAT_VERSION, **fields, "files": files})


def read_model(folder: Path) -> Manifest:
    """The manifest of a folder whose files are all there and whole."""
    path = folder / MANIFEST
    if not path.is_file():
        raise _no_model(folder)
    try:
        saved = read_json(path)
        if saved["format_version"] > FORMAT_VERSION:
            raise TensakuError(
                f"{folder}: saved by a newer tensaku (format {saved['format_version']}; "
                f"this one reads up to {FORMAT_VERSION}); upgrade tensaku"
            )
        manifest = TypeAdapter(Manifest).validate_python(saved)
        files = TypeAdapter(dict[str, _File | None]).validate_python(saved["files"])
    except (ValidationError, ValueError, KeyError, TypeError):
        raise _damaged(path, "not a manifest that tensaku wrote") from None
    _check_files(folder, files)
    return manifest


def _check_files(folder: Path, files: Mapping[str, _File | None]) -> None:
    for name, expected in files.items():
        path = folder / name
        if not path.is_file():
            raise _damaged(path, "missing")
        if expected is None:
            continue
        if (size := path.stat().st_size) != expected.size:
            raise _damaged(path, f"{size:,} bytes, but {expected.size:,} were saved")
        if size <= _LARGEST_CHECKSUMMED and checksum(path) != expected.sha256:
            raise _damaged(path, "its contents changed since it was saved")


def _no_model(path: Path) -> TensakuError:
    """Names the models nearby, since a results folder or a model's file is often given instead."""
    cause = f"no {MANIFEST} in it" if path.is_dir() else "no such folder"
    nearby = [file for depth in range(3) for file in path.glob(f"{'*/' * depth}model/{MANIFEST}")]
    if path.is_file():
        cause, nearby = "is a file", list(path.parent.glob(MANIFEST))
    models = ", ".join(sorted(str(file.parent) for file in nearby)) or "results/smt/char-char/model"
    return TensakuError(f"{path}: {cause}; name a model's folder, such as {models}")


def _damaged(path: Path, cause: str) -> TensakuError:
    return TensakuError(f"{path}: {cause}. The model is damaged; copy or train it again")


def _versions() -> dict[str, str]:
    versions = {"tensaku": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    return versions
