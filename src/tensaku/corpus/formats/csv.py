"""CSV: source,correction[,correction…], as a spreadsheet saves it."""

import csv
from collections.abc import Iterator

from tensaku.corpus.example import Example
from tensaku.corpus.file import File
from tensaku.corpus.formats.table import Row, table_examples
from tensaku.corpus.lines import numbered_lines
from tensaku.errors import input_error


def read_csv(file: File, encoding: str, allow_empty: bool = False) -> Iterator[Example]:
    return table_examples(file.name, _rows(file, encoding), ",", allow_empty)


def _rows(file: File, encoding: str) -> Iterator[Row]:
    reader = csv.reader((f"{line}\n" for _, line in numbered_lines(file, encoding)), strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        cause = f'not valid CSV ({error}); close each quoted cell, and write "" for a quote in one'
        raise input_error(file.name, start, cause) from None
