import csv
import io
import shutil
import subprocess

import pytest

from tensaku.report.latex import to_latex
from tensaku.report.table import Cell, Column, Table, cells
from tensaku.report.tsv import to_tsv

SCORES = Table(
    "scores",
    "Scores",
    [Column("System"), Column("Gain", 1, group="GLEU", signed=True), Column("Right", 0)],
    [
        cells("a_b", Cell(-1.26, (-2.0, 0.5), p=0.25, strong=True), Cell(3, out_of=1200)),
        cells("c", None, 0),
    ],
)


def one_sentence(text):
    return Table("t", "T", [Column("Sentence"), Column("Line", 0)], [cells(text, 1)])


def test_tsv_gives_every_number_a_column_and_keeps_its_sign():
    assert to_tsv(SCORES).split("\n") == [
        "System\tGLEU Gain\tGLEU Gain low\tGLEU Gain high\tGLEU Gain p\tRight\tRight out of",
        "a_b\t-1.2600\t-2.0000\t0.5000\t0.2500\t3\t1200",
        "c\t\t\t\t\t0\t",
        "",
    ]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("\t@SUM(A1)", "' @SUM(A1)"),
        ("-1", "'-1"),
        ("＝１＋１", "'＝１＋１"),
        ('"=1+1"', '"=1+1"'),
        ("学生\u2028です\r\n=1", "学生 です  =1"),
        ("1+1=2", "1+1=2"),
    ],
)
def test_text_is_one_cell_and_no_formula(text, cell):
    rows = list(csv.reader(io.StringIO(to_tsv(one_sentence(text))), delimiter="\t"))
    assert rows[1:] == [[cell, "1"]]


def test_japanese_tsv_starts_with_the_mark_that_excel_needs():
    assert to_tsv(one_sentence("猫")).encode().startswith(b"\xef\xbb\xbfSentence")


def test_latex_sets_headings_intervals_and_p():
    lines = to_latex(SCORES).splitlines()
    assert r"\cmidrule(lr){2-2}" in lines
    assert (
        r"a\_b & \textbf{$-$1.3} {\scriptsize [$-$2.0, +0.5]} {\scriptsize ($p = 0.25$)}"
        r" & 3/1,200 \\" in lines
    )


@pytest.mark.slow
@pytest.mark.skipif(
    not (shutil.which("lualatex") and shutil.which("pdftotext")), reason="needs LaTeX and pdftotext"
)
def test_every_table_compiles_and_text_is_printed_as_typed(report, tmp_path):
    typed = [r"\input{x}", "[1em]100%&$a$#1", "*<script>|a--b"]
    floats = [path.read_text(encoding="utf-8") for path in report.tables.glob("*.tex")]
    floats.append(to_latex(one_sentence("a_b^c~`\0")))  # drawn with rules and accents in some fonts
    floats.append(to_latex(Table("t", "T", [Column("Text")], [cells(text) for text in typed])))
    document = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}" + "\n"
    document += "\\clearpage\n".join(floats) + r"\end{document}"
    (tmp_path / "all.tex").write_text(document, encoding="utf-8")
    command = ["lualatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    compiled = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert compiled.returncode == 0, compiled.stdout[-2000:]
    printed = subprocess.check_output(["pdftotext", "all.pdf", "-"], cwd=tmp_path, text=True)
    assert [text for text in typed if text not in printed.split()] == []
