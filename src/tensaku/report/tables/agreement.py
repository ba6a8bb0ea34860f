"""How often a sentence's references agree on an error, by its type."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tensaku.report.evaluation import Evaluation
from tensaku.report.marking import Sentence
from tensaku.report.table import Cell, Column, Table, cells
from tensaku.text.error_types import TYPES

_TOTAL = "total"


def agreement(evaluation: Evaluation, sentences: Sequence[Sentence]) -> Table:
    places, detected, corrected = Counter[str](), Counter[str](), Counter[str]()
    for sentence in sentences:
        for kind, all_edit, all_alike in _verdicts(sentence):
            for key in (kind, _TOTAL):
                places[key] += 1
                detected[key] += all_edit
                corrected[key] += all_alike

    def row(key: str, label: str) -> list[Cell]:
        shares = (100 * counts[key] / places[key] for counts in (detected, corrected))
        return cells(label, places[key], *shares)

    labels = {name: kind.label for name, kind in TYPES.items()} | {_TOTAL: "Total"}
    return Table(
        f"agreement.{evaluation.name}",
        f"Agreement between the references of {evaluation.title}, by error type",
        [
            Column("Type"),
            Column("Places", 0),
            Column("Detection, %", 1),
            Column("Correction, %", 1),
        ],
        [row(key, label) for key, label in labels.items() if places[key]],
        "A place is a span that some reference edits, in a sentence with two references or more. "
        "Detection: every reference edits that span. Correction: all write the same text there. "
        "Types are automatic, from the first reference that edits the place.",
        paper="section 3.3",
    )


def _verdicts(sentence: Sentence) -> Iterator[tuple[str, bool, bool]]:
    """For each place: its type, whether every reference edits it, and whether all do so alike."""
    if len(sentence.references) < 2:
        return
    by_span = [{(m.start, m.end): m for m in one.marks} for one in sentence.references]
    for span in set().union(*by_span):
        marks = [edits[span] for edits in by_span if span in edits]
        all_edit = len(marks) == len(by_span)
        yield marks[0].type, all_edit, all_edit and len({mark.text for mark in marks}) == 1
