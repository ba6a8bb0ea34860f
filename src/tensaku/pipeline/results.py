"""Gathering what an output folder holds, for the scores and the report."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from tensaku.pipeline.corrections import belongs_to
from tensaku.pipeline.detection_results import (
    collect_detection,
    compares_correctors,
    detection_files,
)
from tensaku.report.results import BEST, Results, Variant
from tensaku.settings.experiment import VARIANTS, Experiment
from tensaku.store.files import read_json
from tensaku.store.model import MANIFEST

logger = logging.getLogger(__name__)


def collect(experiment: Experiment) -> Results:
    corpus = experiment.output / "work" / "corpus"
    tests = {name: corpus / "test" / f"{name}.jsonl" for name in experiment.data.test}
    tests = tests if compares_correctors(experiment) else {}
    variants = list(_variants(experiment, tests))
    corrections = [path for variant in variants for path in variant.outputs.values()]
    return Results(
        settings=experiment.model_dump(mode="json"),
        seed=experiment.seed,
        unit=experiment.unit,
        dictionary=experiment.dictionary,
        dev=corpus / "dev.jsonl",
        tests=tests,
        variants=variants,
        counts={title: path for title, path in _counts(experiment, variants) if path.is_file()},
        overlap=corpus / "overlap.json",
        usage=_jobs_behind([*corrections, *detection_files(experiment)], experiment.output),
        detection=collect_detection(experiment),
    )


def _variants(experiment: Experiment, tests: Mapping[str, Path]) -> Iterator[Variant]:
    """This run's variants, and those that earlier runs left on the same test sets."""
    chosen = [*experiment.chosen(), *([BEST] if experiment.recipe == "best" else [])]
    for system, tokenization in [*VARIANTS, BEST]:
        folder = experiment.output / system / ("" if system == "best" else tokenization)
        if not (folder / "model" / MANIFEST).is_file():
            continue
        outputs = {}
        for name, test in tests.items():
            path = folder / f"{name}.txt"
            is_current = (system, tokenization) in chosen
            if is_current or (path.is_file() and belongs_to(path, test)):
                outputs[name] = path
            else:
                logger.warning("%s has not corrected the test set %s as it is now", folder, name)
        if outputs:
            yield Variant(system, tokenization, folder / "model", outputs)


def _counts(experiment: Experiment, variants: Iterable[Variant]) -> Iterator[tuple[str, Path]]:
    work = experiment.output / "work"
    yield "Training pairs", work / "corpus" / "train.counts.json"
    if experiment.data.monolingual:
        yield "Monolingual sentences", work / "corpus" / "monolingual.counts.json"
    if experiment.recipe == "best":
        return
    for name in (variant.tokenization for variant in variants if variant.system == "smt"):
        yield f"SMT pairs, {name}", work / "smt" / name / "pairs.counts.json"


def _jobs_behind(files: Iterable[Path], output: Path) -> list[Path]:
    """The usage records of the jobs that made `files`, and not of those of earlier settings."""
    records = {path: read_json(path) for path in (output / "logs").rglob("[!.]*.json")}
    makers = {file: path for path, record in records.items() for file in record["output"]}
    found: set[Path] = set()
    sought = [str(file.relative_to(output)) for file in files]
    while sought:
        if (maker := makers.get(sought.pop())) and maker not in found:
            found.add(maker)
            sought += records[maker]["input"]
    return sorted(found, key=lambda path: path.stat().st_mtime_ns)
