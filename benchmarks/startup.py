"""How long a user waits before any work is done. Each figure is the median of five runs."""

from collections.abc import Callable
from statistics import median

from inputs import examples, model_parser
from timing import TENSAKU, Timed, timed, timed_program

from tensaku import load


def print_median(work: str, measure: Callable[[], Timed]) -> None:
    runs = [measure() for _ in range(5)]
    cpu, wall = median(run.cpu for run in runs), median(run.wall for run in runs)
    print(f"{work}: {cpu:.3f} CPU s, {wall:.3f} s on the clock", flush=True)


def main() -> None:
    options = model_parser(__doc__).parse_args()
    model, line = options.model, examples(options.corpus)[0].source + "\n"
    megabytes = sum(file.stat().st_size for file in model.iterdir()) / 2**20
    print_median("tensaku --help", lambda: timed_program([TENSAKU, "--help"]))
    print_median(f"tensaku.load, {megabytes:,.0f} MB", lambda: timed(lambda: load(model)))
    print_median(
        "tensaku correct, one line", lambda: timed_program([TENSAKU, "correct", model], line)
    )


if __name__ == "__main__":
    main()
