"""How systems head rows and columns."""

from tensaku.metrics.comparison import SOURCE
from tensaku.report.table import Cell, Column


def label(name: str) -> str:
    return "Unchanged text" if name == SOURCE else name


def system_cell(name: str) -> Cell:
    return Cell(label(name), tone=name.split()[0].lower())


def system_column(name: str, digits: int) -> Column:
    """Variants stand under the name of their system, as in the paper's Table 6."""
    if name == SOURCE:
        return Column(label(name), digits)
    system, _, tokenization = name.partition(" ")
    return Column(tokenization, digits, group=system)
