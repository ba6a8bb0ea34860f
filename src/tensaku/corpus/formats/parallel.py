"""Parallel files: sources in one, and corrections line by line beside them in others."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from tensaku.corpus.example import Example
from tensaku.corpus.file import File
from tensaku.corpus.lines import numbered_lines
from tensaku.errors import TensakuError


def read_parallel(source: File, references: Sequence[File], encoding: str) -> Iterator[Example]:
    """An empty line is no correction, unless the sentence has no other."""
    files = [source, *references]
    blank_rows = 0  # held back, since those at the end of the files are no examples
    for row in zip_longest(*(numbered_lines(file, encoding) for file in files)):
        texts = [line[1] if line else "" for line in row]
        if not any(map(str.strip, texts)):
            blank_rows += 1
            continue
        if None in row:
            raise _unequal_lengths(files, encoding)
        yield from [Example("", ("",))] * blank_rows
        blank_rows = 0
        yield Example(texts[0], tuple(filter(str.strip, texts[1:])) or ("",))


def _unequal_lengths(files: Sequence[File], encoding: str) -> TensakuError:
    counts = (f"{f.name} has {sum(1 for _ in numbered_lines(f, encoding))}" for f in files)
    return TensakuError(f"parallel files need the same number of lines: {', '.join(counts)}")
