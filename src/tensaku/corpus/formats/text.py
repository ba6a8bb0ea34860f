"""Plain text: a sentence a line."""

from collections.abc import Iterator

from tensaku.corpus.file import File
from tensaku.corpus.lines import numbered_lines


def read_text(file: File, encoding: str) -> Iterator[str]:
    return (line for _, line in numbered_lines(file, encoding) if line.strip())
