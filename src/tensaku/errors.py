"""Errors that users can act on. Commands and jobs print them without a traceback."""

from os import PathLike


class TensakuError(Exception):
    """A fault in the input, the settings or the machine, with its cause and remedy."""


def input_error(path: str | PathLike[str], line: int | None, cause: str) -> TensakuError:
    """The error for a fault in a file, with lines counted from 1."""
    where = f"{path}" if line is None else f"{path}, line {line}"
    return TensakuError(f"{where}: {cause}")
