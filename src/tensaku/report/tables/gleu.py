"""GLEU, and whether the differences between systems are real."""

from collections.abc import Sequence

from tensaku.metrics.comparison import SOURCE, Comparison
from tensaku.report.axis import Axis
from tensaku.report.evaluation import UNIT_NOUNS, Evaluation
from tensaku.report.findings import LEVEL, is_real, ranked
from tensaku.report.table import Cell, Column, Table, cells
from tensaku.report.tables.systems import label, system_cell, system_column
from tensaku.text.tokenise import Unit

_TITLES = {"gleu": "GLEU", "f0.5": "F0.5"}


def ranking(evaluation: Evaluation, unit: Unit) -> Table:
    comparison = evaluation.comparisons[unit]
    axis = Axis.around(end for ends in comparison.intervals.values() for end in ends["gleu"])
    columns = [
        Column("System"),
        Column("GLEU", 1, axis=axis, baseline=comparison.scores[SOURCE].gleu),
        Column("Gain", 1, signed=True),
        Column("Against unchanged"),
        Column("F0.5", 1),
        Column("Changed, %", 1),
    ]
    rows = [_standing(comparison, name, evaluation.changed[name]) for name in ranked(comparison)]
    return Table(
        f"ranking.{evaluation.name}.{unit}",
        f"Systems on {evaluation.title}, scored in {UNIT_NOUNS[unit]}",
        columns,
        rows,
        f"Sentences: {len(evaluation.examples):,}. Ranges are 95% bootstrap intervals. Gain is in "
        "GLEU over the unchanged text; Changed is the share of sentences that the system edited.",
    )


def overview(evaluations: Sequence[Evaluation], systems: Sequence[str]) -> Table:
    names = [SOURCE, *systems]
    rows = [
        cells(evaluation.name, unit, *(estimate(comparison, name, "gleu") for name in names))
        for evaluation in evaluations
        for unit, comparison in evaluation.comparisons.items()
    ]
    return Table(
        "gleu",
        "GLEU on every test set",
        [Column("Test set"), Column("Unit"), *(system_column(name, 1) for name in names)],
        rows,
        "With 95% bootstrap intervals. The highest of each row is bold.",
        paper="Table 6",
        grouped=True,
    )


def differences(evaluation: Evaluation, unit: Unit, metric: str) -> Table:
    """Best first, so that each pair stands once, with the better system as its row."""
    comparison = evaluation.comparisons[unit]
    names = ranked(comparison, metric)
    rows = [
        cells(
            system_cell(a),
            *[""] * place,
            *(_lead(comparison, a, b, metric) for b in names[place + 1 :]),
        )
        for place, a in enumerate(names[:-1])
    ]
    return Table(
        f"significance.{evaluation.name}.{unit}.{metric.replace('.', '')}",
        f"Each system's lead in {unit} {_TITLES[metric]} on {evaluation.title}",
        [Column("System"), *(Column(label(name), 1, signed=True) for name in names[1:])],
        rows,
        f"The row's score less the column's. Bold marks p ≤ {LEVEL} in a two-sided paired "
        "randomisation test, with no adjustment for the number of pairs.",
    )


def estimate(comparison: Comparison, name: str, metric: str) -> Cell:
    """A score and its interval, bold if it is the highest."""
    if name not in comparison.scores:
        return Cell(None)
    value = comparison.scores[name][metric]
    highest = max(score[metric] for score in comparison.scores.values())
    return Cell(value, comparison.intervals[name][metric], strong=value == highest > 0)


def _standing(comparison: Comparison, name: str, changed: float) -> list[Cell]:
    gleu, f05 = (estimate(comparison, name, metric) for metric in _TITLES)
    if name == SOURCE:
        return cells(system_cell(name), gleu, None, "", f05, None)
    gain = _lead(comparison, name, SOURCE, "gleu")
    return cells(
        system_cell(name),
        gleu,
        Cell(gain.value, p=gain.p),
        _verdict(comparison, name) if changed else Cell("The same text", tone="chance"),
        f05,
        Cell(changed, tone="" if changed else "alarm"),
    )


def _verdict(comparison: Comparison, name: str) -> Cell:
    if not is_real(comparison, name, SOURCE):
        return Cell("May be chance", tone="chance")
    if comparison.scores[name].gleu > comparison.scores[SOURCE].gleu:
        return Cell("Real gain", tone="better")
    return Cell("Real loss", tone="alarm")


def _lead(comparison: Comparison, a: str, b: str, metric: str) -> Cell:
    difference = comparison.scores[a][metric] - comparison.scores[b][metric]
    p, real = comparison.p_value(a, b, metric), is_real(comparison, a, b, metric)
    return Cell(difference, p=p, strong=real, tone="real" if real else "chance")
