"""Dev scores during training, laid out for the page to draw as SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tensaku.report.axis import Axis
from tensaku.report.records import Training
from tensaku.report.results import Variant


@dataclass(frozen=True)
class Curve:
    variant: Variant
    points: Mapping[int, float]
    chosen: int | None


@dataclass(frozen=True)
class Plot:
    title: str
    step: str  # what x counts
    score: str
    curves: Sequence[Curve]
    baseline: float | None = None  # the score of the unchanged text

    @property
    def x(self) -> Axis:
        steps = [step for curve in self.curves for step in curve.points]
        rounded = Axis.around(steps, ticks=8, least_step=1)
        return Axis(min(steps) - 0.5, max(steps) + 0.5, rounded.step)

    @property
    def y(self) -> Axis:
        scores = [score for curve in self.curves for score in curve.points.values()]
        return Axis.around(scores if self.baseline is None else [*scores, self.baseline], ticks=6)


def training_plots(
    trainings: Sequence[tuple[Variant, Training]], unit: str, source_gleu: float
) -> list[Plot]:
    """The neural systems' epochs and MERT's iterations, where the run has any."""
    epochs = [
        Curve(variant, _known({e.epoch: e.gleu for e in training.epochs}), training.chosen)
        for variant, training in trainings
    ]
    iterations = [
        Curve(variant, _known({i.iteration: i.bleu for i in training.iterations}), training.chosen)
        for variant, training in trainings
    ]
    plots = [
        Plot("Dev GLEU by epoch", "epoch", f"{unit} GLEU", _drawn(epochs), source_gleu),
        Plot(
            "Dev BLEU during MERT",
            "iteration",
            "BLEU, on each system's own tokens",
            _drawn(iterations),
        ),
    ]
    return [plot for plot in plots if plot.curves]


def _known(points: Mapping[int, float | None]) -> dict[int, float]:
    return {x: y for x, y in points.items() if y is not None}


def _drawn(curves: Sequence[Curve]) -> list[Curve]:
    return [curve for curve in curves if curve.points]
