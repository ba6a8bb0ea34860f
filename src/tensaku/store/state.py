"""Folders of training state, which outlive a killed job and are resumed only by the same job."""

import hashlib
import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tensaku.errors import TensakuError
from tensaku.store.files import checksum, read_json, remove, write_json

FORMAT_VERSION = 1
_HEADER = "state.json"

logger = logging.getLogger(__name__)


def fingerprint(data: Iterable[Path], settings: Mapping[str, Any]) -> str:
    """Names the files' contents, wherever they lie, and the settings that shape the training."""
    described = json.dumps([[checksum(path) for path in data], settings], sort_keys=True)
    return hashlib.sha256(described.encode()).hexdigest()


@contextmanager
def open_state(folder: Path, fingerprint: str) -> Iterator[Path]:
    """Hold `folder` for one job, emptied first unless it was left by one with this fingerprint.

    Write each file in it with `atomic`.
    """
    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder.with_name(f".{folder.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise TensakuError(f"{folder}: another job is training there; let it end first") from None
    with lock:
        if _saved_fingerprint(folder) != fingerprint:
            if folder.exists():
                logger.info("%s is from other data or settings; starting afresh", folder)
            # The header goes first, so that a half-removed state is never resumed.
            remove(folder / _HEADER)
            remove(folder)
            header = {"format_version": FORMAT_VERSION, "fingerprint": fingerprint}
            write_json(folder / _HEADER, header)
        yield folder


def _saved_fingerprint(folder: Path) -> str | None:
    try:
        header = read_json(folder / _HEADER)
        newer, saved = header["format_version"] > FORMAT_VERSION, header["fingerprint"]
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError):
        raise TensakuError(
            f"{folder / _HEADER}: damaged; delete {folder} to train from the start"
        ) from None
    if newer:
        raise TensakuError(
            f"{folder}: saved by a newer tensaku (format {header['format_version']}); "
            "upgrade tensaku, or delete the folder to train from the start"
        )
    return str(saved)
