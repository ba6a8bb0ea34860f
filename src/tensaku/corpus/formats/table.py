"""Rows of cells as examples: what TSV and CSV have in common."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from tensaku.corpus.example import Example
from tensaku.corpus.formats.header import Columns, named_columns
from tensaku.corpus.formats.labels import are_token_labels
from tensaku.errors import input_error

logger = logging.getLogger(__name__)

Row = tuple[int, list[str]]  # the line that it starts on, and its cells

HEAD_ROWS = 50  # from which a table's layout is judged
_MOST_TITLE_ROWS = 10


def table_examples(
    name: str, rows: Iterable[Row], separator: str, allow_empty: bool
) -> Iterator[Example]:
    """With `allow_empty`, a row whose correction cells are all empty has one empty correction."""
    rows = (row for row in rows if any(map(str.strip, row[1])))
    head = list(islice(rows, HEAD_ROWS))
    start, columns = _find_header(name, head)
    header = head[start][1] if columns else None
    columns = columns or _unnamed_columns(name, head)
    for number, cells in chain(head[start:], rows):
        if cells == header:  # It comes again where files were joined.
            continue
        corrections = columns.corrections(cells)
        if len(cells) <= max(1, columns.source) or not (corrections or allow_empty):
            cause = f"no correction after the source; expected source{separator}correction"
            raise input_error(name, number, cause)
        yield Example(cells[columns.source], corrections or ("",))


def _find_header(name: str, head: Sequence[Row]) -> tuple[int, Columns | None]:
    """The index of the header row and what it says. Rows above it are a title or notes."""
    for index, (number, cells) in enumerate(head[: _MOST_TITLE_ROWS + 1]):
        if columns := named_columns(cells):
            if index:
                logger.warning("%s: rows above the header on line %d are not read", name, number)
            if titled := [cells[at] for at in sorted(columns.ignored) if cells[at].strip()]:
                logger.warning("%s: columns not read as corrections: %s", name, ", ".join(titled))
            return index, columns
    return 0, None


def _unnamed_columns(name: str, head: Sequence[Row]) -> Columns:
    """The source comes first, unless the table is plainly something else."""
    if are_token_labels([cells for _, cells in head]):
        cause = "holds token labels (token TAB c or i), not sentences with their corrections"
        raise input_error(name, head[0][0], cause)
    firsts = [cells[0].strip() for _, cells in head[1:] if len(cells) > 2]
    if 1 < len(firsts) == len(head) - 1 and all(not c or c.isdecimal() for c in firsts):
        cause = (
            "the first column is empty or holds numbers, not sentences; remove it, or add a "
            "header row that names the columns `source` and `correction`"
        )
        raise input_error(name, head[0][0], cause)
    return Columns()
