"""Token labels (MultiGED): token TAB `c` or `i`. Their files end in .tsv, as pairs' do."""

from collections.abc import Sequence


def are_token_labels(rows: Sequence[Sequence[str]]) -> bool:
    """Judge by a table's first rows that are not empty. The very first may be a header."""
    labelled = ["".join(cells[1:]).strip() in ("c", "i") for cells in rows[1:] or rows]
    return sum(labelled) > len(labelled) / 2
