"""M2 (Dahlmeier and Ng 2012), as counts of edits for each sentence and their aggregation."""

from collections.abc import Iterator, Sequence
from operator import add
from typing import NamedTuple

import numpy as np

from tensaku._native import metrics as native  # type: ignore[attr-defined]
from tensaku.metrics.gleu import Floats, Integers
from tensaku.metrics.units import Tokens

MAX_TOKENS: int = native.MAX_TOKENS
_BETA_SQUARED = 0.5**2


class GoldEdit(NamedTuple):
    """Replace source[start:end] with any one of the corrections."""

    start: int
    end: int
    corrections: tuple[tuple[str, ...], ...]


# One annotator's edits to one sentence, in order.
Annotation = Sequence[GoldEdit]
# (start, end, first, last): replace source[start:end] with hypothesis[first:last].
Arc = tuple[int, int, int, int]


class Counts(NamedTuple):
    tp: int
    fp: int
    fn: int


class Reading(NamedTuple):
    """A hypothesis as the edits that agree best with one annotator."""

    annotator: int
    proposed: Sequence[Arc]
    matches: dict[int, int]  # from the index of each correct edit to that of its gold edit
    counts: Counts


def choose(
    sources: Sequence[Tokens], hypotheses: Sequence[Tokens], gold: Sequence[Sequence[Annotation]]
) -> Iterator[Reading]:
    """For each sentence, the reading for the annotator who most raises the running F0.5."""
    total = Counts(0, 0, 0)
    for source, hypothesis, annotations in zip(sources, hypotheses, gold, strict=True):
        options = readings(source, hypothesis, annotations)
        totals = [Counts(*map(add, total, option.counts)) for option in options]
        total = max(totals, key=_merit)
        yield options[totals.index(total)]


def readings(
    source: Tokens, hypothesis: Tokens, annotations: Sequence[Annotation]
) -> list[Reading]:
    """A reading for each annotator."""
    if source == hypothesis:
        return [_judge(number, [], hypothesis, gold) for number, gold in enumerate(annotations)]
    ids: dict[str, int] = {}

    def encode(tokens: Tokens) -> list[int]:
        return [ids.setdefault(token, len(ids)) for token in tokens]

    lattice = native.Lattice(encode(source), encode(hypothesis))
    found = []
    for number, gold in enumerate(annotations):
        encoded = [(start, end, list(map(encode, texts))) for start, end, texts in gold]
        found.append(_judge(number, lattice.edits(encoded), hypothesis, gold))
    return found


def from_totals(totals: Integers | Floats) -> tuple[Floats, Floats, Floats]:  # (..., 3)
    """Precision, recall and F0.5 from 0 to 100. With nothing to count, each is 100."""
    tp, fp, fn = np.moveaxis(totals, -1, 0)
    weighted = (1 + _BETA_SQUARED) * tp
    return (
        _percentage(tp, tp + fp),
        _percentage(tp, tp + fn),
        _percentage(weighted, weighted + fp + _BETA_SQUARED * fn),
    )


def _percentage(part: Floats, whole: Floats) -> Floats:
    return 100 * np.divide(part, whole, out=np.ones(np.shape(whole)), where=whole > 0)


def _judge(number: int, proposed: Sequence[Arc], hypothesis: Tokens, gold: Annotation) -> Reading:
    """Left to right: a correct edit uses up its gold edit and all those before it."""
    matches, unused = {}, 0
    for place, (start, end, first, last) in enumerate(proposed):
        text = tuple(hypothesis[first:last])
        for index in range(unused, len(gold)):
            edit = gold[index]
            if edit.start == start and edit.end == end and text in edit.corrections:
                matches[place], unused = index, index + 1
                break
    correct = len(matches)
    counts = Counts(correct, len(proposed) - correct, len(gold) - correct)
    return Reading(number, proposed, matches, counts)


def _merit(total: Counts) -> tuple[float, int, float]:
    weighted = (1 + _BETA_SQUARED) * total.tp
    whole = weighted + total.fp + _BETA_SQUARED * total.fn
    return (weighted / whole if whole else 1.0), total.tp, -whole
