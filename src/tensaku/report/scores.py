"""scores.tsv: a row for each system, tokenization, test set and unit."""

from pathlib import Path

from tensaku.metrics.comparison import METRICS, SOURCE, Comparison
from tensaku.report.detection.scores import score_rows
from tensaku.report.evaluation import Evaluation, evaluate
from tensaku.report.records import Model, read_record
from tensaku.report.results import Results
from tensaku.store.files import write_lines
from tensaku.store.model import MANIFEST

_NOT_APPLICABLE = "-"


def write_scores(results: Results, out: Path) -> None:
    rows = [
        _system(evaluation, name, results.seed)
        | {"test": evaluation.name, "unit": unit}
        | _figures(comparison, name, evaluation.changed[name])
        for evaluation in evaluate(results)
        for unit, comparison in evaluation.comparisons.items()
        for name in comparison.scores
    ]
    rows += score_rows(results.detection) if results.detection else []
    header = list(dict.fromkeys(column for row in rows for column in row))
    lines = ([row.get(column, _NOT_APPLICABLE) for column in header] for row in rows)
    write_lines(out, map("\t".join, [header, *lines]))


def _system(evaluation: Evaluation, name: str, seed: int) -> dict[str, str]:
    system, tokenization, engine = SOURCE, _NOT_APPLICABLE, _NOT_APPLICABLE
    if variant := evaluation.variants.get(name):
        model = read_record(variant.model / MANIFEST, Model)
        system, tokenization, engine = variant.system, variant.tokenization, model.engine
        seed = seed if model.seed is None else model.seed
    return {"system": system, "tokenization": tokenization, "engine": engine, "seed": str(seed)}


def _figures(comparison: Comparison, name: str, changed: float) -> dict[str, str]:
    score = comparison.scores[name]
    row = {metric: f"{score[metric]:.4f}" for metric in METRICS}
    row |= {count: str(score[count]) for count in ("tp", "fp", "fn")}
    row["changed"] = f"{changed:.4f}"
    for metric in ("gleu", "f0.5"):
        low, high = comparison.intervals[name][metric]
        p = comparison.p_value(name, SOURCE, metric)
        row[f"{metric}_low"], row[f"{metric}_high"] = f"{low:.4f}", f"{high:.4f}"
        row[f"{metric}_p"] = f"{p:.4f}"
    return row | {"signature": score.signature}
