"""How systems head rows and columns."""

from tensaku.metrics.comparison import SOURCE
from tensaku.report.table import Cell, Column

UNIT_NOUNS = {"word": "words", "char": "characters"}


def system_cell(name: str) -> Cell:
    return Cell("Unchanged text" if name == SOURCE else name, tone=name.split()[0].lower())


def system_column(name: str, digits: int, signed: bool = False) -> Column:
    """Variants stand under the name of their system, as in the paper's Table 6."""
    if name == SOURCE:
        return Column("Unchanged text", digits, signed=signed)
    system, _, tokenization = name.partition(" ")
    return Column(tokenization, digits, group=system, signed=signed)
