"""Tables as LaTeX floats, set with booktabs."""

import re
from collections.abc import Iterator, Sequence

from tensaku.report.table import Cell, Column, Table, show_p

_ESCAPES = str.maketrans(
    {
        **dict.fromkeys(map(chr, [*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029]), " "),
        **{char: f"\\{char}" for char in "&%$#_{}"},
        # At the start of a row, these would be arguments of the \\ before them.
        **{char: f"{{{char}}}" for char in "[]*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar\allowbreak{}",
        "−": "$-$",
        "≤": r"$\leq$",
    }
)


def escape(text: str) -> str:
    # The kern keeps two hyphens from becoming a dash.
    return re.sub("-(?=-)", r"-\\kern0pt", text.translate(_ESCAPES))


def to_latex(table: Table) -> str:
    body = ["\n".join(_rows(table, rows)) for rows in table.row_groups()]
    lines = [
        r"% \usepackage{booktabs,graphicx}; for Japanese also luatexja or xeCJK",
        r"\begin{table*}",
        r"\centering",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join(map(_alignment, table.columns))}}}",
        r"\toprule",
        *_group_headings(table),
        _row([escape(column.title) for column in table.columns]),
        r"\midrule",
        "\n\\midrule\n".join(body),
        r"\bottomrule",
        r"\end{tabular}}",
        rf"\caption{{{escape(f'{table.title}. {table.note}'.strip())}}}",
        rf"\label{{tab:{table.name}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _alignment(column: Column) -> str:
    if column.wraps:
        return r"p{0.7\linewidth}"
    return "l" if column.digits is None else "r"


def _group_headings(table: Table) -> list[str]:
    headings, rules, first = [], [], 1
    for name, width in table.column_groups:
        headings.append(rf"\multicolumn{{{width}}}{{c}}{{{escape(name)}}}")
        if name:
            rules.append(rf"\cmidrule(lr){{{first}-{first + width - 1}}}")
        first += width
    return [_row(headings), " ".join(rules)] if headings else []


def _rows(table: Table, rows: Sequence[Sequence[Cell]]) -> Iterator[str]:
    for index, row in enumerate(rows):
        texts = list(map(_cell, table.columns, row))
        yield _row(["", *texts[1:]] if table.grouped and index else texts)


def _row(texts: Sequence[str]) -> str:
    return " & ".join(texts) + r" \\"


def _cell(column: Column, cell: Cell) -> str:
    text = escape(column.show(cell.value))
    if cell.strong:
        text = rf"\textbf{{{text}}}"
    if cell.out_of is not None:
        text += f"/{cell.out_of:,}"
    if cell.interval:
        low, high = (escape(column.show(end)) for end in cell.interval)
        text += rf" {{\scriptsize [{low}, {high}]}}"
    if cell.p is not None:
        text += rf" {{\scriptsize (${show_p(cell.p)}$)}}"
    return text
