"""The members of zip and tar archives, which are never unpacked under their own names."""

import shutil
import tarfile
import tempfile
import zipfile
from contextlib import ExitStack
from functools import partial
from typing import IO

from tensaku.corpus.file import File, read_faults
from tensaku.errors import input_error


def is_archive(file: File) -> bool:
    return file.suffix in (".zip", ".tar")


def members(file: File, stack: ExitStack) -> list[File]:
    """The files in an archive. They can be opened until the stack closes."""
    with read_faults(file.name):
        stream = stack.enter_context(_seekable(file))
        if file.suffix == ".zip":
            archive = stack.enter_context(zipfile.ZipFile(stream))
            return [
                File(f"{file.name}/{info.filename}", partial(_open_zipped, file, archive, info))
                for info in archive.infolist()
                if not info.is_dir()
            ]
        tar = stack.enter_context(tarfile.TarFile(fileobj=stream))
        return [
            File(f"{file.name}/{info.name.removeprefix('./')}", partial(tar.extractfile, info))  # type: ignore[arg-type]
            for info in tar
            if info.isfile()
        ]


def _seekable(file: File) -> IO[bytes]:
    """Seeking back in a compressed stream starts it again, so that goes to a temporary file."""
    if not file.compression:
        return file.open_stored()
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    with file.open() as stream:
        shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return copy


def _open_zipped(file: File, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(info)
    except RuntimeError:
        cause = "is encrypted, or compressed by a method that Python lacks; unpack it first"
        raise input_error(file.name, None, f"{info.filename} {cause}") from None
