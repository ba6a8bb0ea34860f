"""Everything that the page shows of detection, gathered from a run's files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import yaml

from tensaku.detection.comments import COMMENTS, read_comments
from tensaku.detection.records import TRAINING, Runs, Scored, Training
from tensaku.report.detection import detector
from tensaku.report.detection.curves import Curves, curves
from tensaku.report.detection.synthetic import Synthetic, synthetic
from tensaku.report.findings import Finding
from tensaku.report.records import Usage, read_record
from tensaku.report.results import DetectionResults, Results
from tensaku.report.table import Table
from tensaku.report.tables import run


@dataclass(frozen=True)
class DetectionContent:
    finding: Finding
    warnings: Sequence[Finding]
    scores: Table
    details: Sequence[Table]
    examples: Mapping[str, Sequence[detector.Shown]]
    curves: Sequence[Curves]
    least_cases: int
    synthetic: Synthetic | None
    # Only for a page with no correctors, since theirs shows these already.
    cost: Sequence[Table]
    config: str

    def tables(self) -> list[Table]:
        """Those that have a row."""
        tables = [self.scores, *self.details, *self.cost]
        tables += [table for one in self.curves for table in one.tables]
        tables += [self.synthetic.types, *self.synthetic.tables] if self.synthetic else []
        return [table for table in tables if table.rows]


def gather_detection(results: Results, files: DetectionResults) -> DetectionContent:
    tests = {name: read_record(path, Scored) for name, path in files.tests.items()}
    runs = {name: read_record(path, Runs) for name, path in files.experiments.items()}
    comments = read_comments(files.model / COMMENTS)
    least_cases = results.settings["detection"]["curves"]["least_cases"]
    usage = [read_record(path, Usage) for path in results.usage if path.exists()]
    first = next(iter(tests))
    return DetectionContent(
        finding=detector.result(first, tests[first].tally),
        warnings=list(detector.warnings(tests)),
        scores=detector.scores(tests),
        details=[
            *(detector.by_type(name, scored.tally) for name, scored in tests.items()),
            detector.epochs(read_record(files.model / TRAINING, Training)),
        ],
        examples={
            name: [detector.show(*example, comments) for example in scored.examples]
            for name, scored in tests.items()
        },
        curves=curves(runs.get("curves", Runs()), least_cases),
        least_cases=least_cases,
        synthetic=synthetic(runs["synthetic"], comments) if "synthetic" in runs else None,
        cost=[run.stages(usage), run.jobs(usage)] if usage and not results.tests else [],
        config=yaml.safe_dump(dict(results.settings), allow_unicode=True, sort_keys=False),
    )
