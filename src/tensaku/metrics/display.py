"""Scores and comparisons as `tensaku score` prints them."""

import json
from collections.abc import Sequence
from itertools import combinations

from rich.cells import cell_len

from tensaku.metrics.comparison import METRICS, Comparison
from tensaku.metrics.scoring import Score

_TITLES = dict(zip(METRICS, ("GLEU", "precision", "recall", "F0.5"), strict=True))
_HEADLINE = ("gleu", "f0.5")


def score_text(score: Score) -> str:
    rows = [(title, f"{score[metric]:.2f}") for metric, title in _TITLES.items()]
    rows += [(count, str(score[count])) for count in ("tp", "fp", "fn")]
    return f"{_table(rows)}\n{score.signature}"


def comparison_text(comparison: Comparison) -> str:
    systems = [["system", *(f"{title} [95%]" for title in _TITLES.values())]]
    systems += [[name, *_estimates(comparison, name)] for name in comparison.scores]
    pairs = [["system", "against", "GLEU", "p", "F0.5", "p"]]
    pairs += [[a, b, *_differences(comparison, a, b)] for a, b in _pairs(comparison)]
    signature = next(iter(comparison.scores.values())).signature
    return f"{_table(systems)}\n\n{_table(pairs, names=2)}\n\n{signature}"


def comparison_json(comparison: Comparison) -> str:
    systems = [
        {"name": name, **score.as_dict(), "intervals": comparison.intervals[name]}
        for name, score in comparison.scores.items()
    ]
    pairs = [
        {"system": a, "against": b, "p": {m: comparison.p_value(a, b, m) for m in METRICS}}
        for a, b in _pairs(comparison)
    ]
    return json.dumps({"systems": systems, "pairs": pairs}, ensure_ascii=False)


def _pairs(comparison: Comparison) -> list[tuple[str, str]]:
    """Each system against those named before it, the unchanged text first."""
    return [(later, earlier) for earlier, later in combinations(comparison.scores, 2)]


def _estimates(comparison: Comparison, name: str) -> list[str]:
    return [
        f"{comparison.scores[name][metric]:.2f} [{low:.1f}, {high:.1f}]"
        for metric, (low, high) in comparison.intervals[name].items()
    ]


def _differences(comparison: Comparison, a: str, b: str) -> list[str]:
    cells = []
    for metric in _HEADLINE:
        difference = comparison.scores[a][metric] - comparison.scores[b][metric]
        cells += [f"{difference:+.2f}", f"{comparison.p_value(a, b, metric):.3f}"]
    return cells


def _table(rows: Sequence[Sequence[str]], names: int = 1) -> str:
    """Names to the left and figures to the right, never wrapped or cut to fit a terminal."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def pad(column: int, cell: str) -> str:
        space = " " * (widths[column] - cell_len(cell))
        return cell + space if column < names else space + cell

    return "\n".join("  ".join(pad(*cell) for cell in enumerate(row)) for row in rows)
