"""Rows of cells as examples: what TSV and CSV have in common."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from tensaku.corpus.example import Example
from tensaku.corpus.formats.labels import are_token_labels
from tensaku.errors import input_error

logger = logging.getLogger(__name__)

Row = tuple[int, list[str]]  # the line that it starts on, and its cells

_SOURCE = re.compile(
    r"(source|src|original|orig|input|incorrect|wrong|error|learner|before)(sentence|text)?s?"
    r"|sentence|text|原文|元の?文|入力文?|誤文|誤用文?|誤り文?|学習者の?文|(訂正|修正|添削)前の?文?"
)
_CORRECTION = re.compile(
    r"((target|trg|tgt|correct(ion|ed)?|cor|ref(erence)?|output|gold|after)(sentence|text)?s?"
    r"|(訂正|修正|添削)(後の?)?[文案例]?|正文|正用文?|正解文?|正しい文|参照文?|出力文?)\d*[a-z]?"
)


@dataclass(frozen=True)
class _Columns:
    source: int = 0
    ignored: frozenset[int] = frozenset()

    def corrections(self, cells: Sequence[str]) -> tuple[str, ...]:
        return tuple(
            cell
            for column, cell in enumerate(cells)
            if column != self.source and column not in self.ignored and cell.strip()
        )


def table_examples(
    name: str, rows: Iterable[Row], separator: str, allow_empty: bool
) -> Iterator[Example]:
    """With `allow_empty`, a row whose correction cells are all empty has one empty correction."""
    rows = (row for row in rows if any(map(str.strip, row[1])))
    head = list(islice(rows, 50))
    if are_token_labels([cells for _, cells in head]):
        cause = "holds token labels (token TAB c or i), not sentences with their corrections"
        raise input_error(name, head[0][0], cause)
    named = _named_columns(name, head[0][1]) if head else None
    columns, header = (named, head[0][1]) if named else (_Columns(), None)
    for number, cells in chain(head, rows):
        if cells == header:
            continue
        corrections = columns.corrections(cells)
        if len(cells) <= max(1, columns.source) or not (corrections or allow_empty):
            cause = f"no correction after the source; expected source{separator}correction"
            raise input_error(name, number, cause)
        yield Example(cells[columns.source], corrections or ("",))


def _named_columns(name: str, cells: Sequence[str]) -> _Columns | None:
    """What a header row says, or None if these cells are no header."""
    titles = [re.sub(r"[\s_#()-]", "", unicodedata.normalize("NFKC", c)).lower() for c in cells]
    sources = [column for column, title in enumerate(titles) if _SOURCE.fullmatch(title)]
    targets = [column for column, title in enumerate(titles) if _CORRECTION.fullmatch(title)]
    if not sources or not targets:
        return None
    others = [column for column in range(len(cells)) if column not in (sources[0], *targets)]
    if titled := [cells[column] for column in others if titles[column]]:
        logger.warning("%s: columns not read as corrections: %s", name, ", ".join(titled))
    # Untitled columns straight after the last correction's hold further corrections.
    further = targets[-1] + 1
    while further < len(titles) and not titles[further]:
        others.remove(further)
        further += 1
    return _Columns(sources[0], frozenset(others))
