"""Users' text files, line by line. Only LF, CRLF and CR end a line."""

import codecs
import io
import sys
from collections.abc import Iterator
from pathlib import Path

from tensaku.corpus.file import File
from tensaku.errors import TensakuError, input_error

MAX_LINE = 1_000_000  # characters in a line of a corpus

# Decoders work on blocks. Bad bytes become a mark that no valid text holds, to find their line.
UNDECODED = "\udc80"
codecs.register_error("tensaku.mark", lambda error: (UNDECODED, error.end))


def text_lines(path: Path | None, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, of any length; or of standard input, each as it arrives."""
    file = File.at(path) if path else File("standard input", _open_stdin)
    return (line for _, line in numbered_lines(file, encoding, limit=sys.maxsize - 1))


def numbered_lines(file: File, encoding: str, limit: int = MAX_LINE) -> Iterator[tuple[int, str]]:
    for number, line in marked_lines(file, encoding, limit):
        if UNDECODED in line:
            raise input_error(file.name, number, encoding_fault(encoding))
        yield number, line


def marked_lines(
    file: File, encoding: str, limit: int = MAX_LINE, newline: str | None = None
) -> Iterator[tuple[int, str]]:
    """Numbered lines in which UNDECODED stands for bytes that do not decode."""
    number = 0
    with file.open() as stream:
        try:
            text = io.TextIOWrapper(stream, encoding, "tensaku.mark", newline)
            while line := text.readline(limit + 1):
                number += 1
                line = line.removesuffix("\n")
                if len(line) > limit:
                    raise input_error(file.name, number, f"longer than {limit:,} characters")
                yield number, line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError:  # UTF-16 with no byte order mark
            raise input_error(file.name, number + 1, encoding_fault(encoding)) from None
        except LookupError:
            raise TensakuError(
                f"unknown encoding {encoding!r}; try utf-8, cp932 or utf-16"
            ) from None


def encoding_fault(encoding: str) -> str:
    return (
        f"not valid {encoding}; name the file's encoding with --encoding, or `encoding` in a "
        "config (Japanese Excel saves CSV as cp932, and Unicode text as utf-16)"
    )


def _open_stdin() -> io.BufferedReader:
    return open(sys.stdin.fileno(), "rb", closefd=False)
