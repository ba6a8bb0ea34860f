"""Time and memory of each step of the workflow, on generated corpora of the given sizes.

It reads, tokenises both ways, prepares char-char NMT, and trains and tunes char-char SMT.
Growth compares the last two sizes, for each pair: over 1, a cost grows faster than the data.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from experiment import MODEL, UNUSED_TEST, Run, Step, run_workflow
from generate_lang8 import journals
from inputs import positive

from tensaku.store.files import read_json, write_lines

TARGETS = [
    "results/work/tokens/word/train.source.txt",
    "results/work/tokens/word/train.target.txt",
    "results/work/nmt/char-char/builtin/prepared",
    MODEL,
]


def measure(folder: Path, pairs: int, options: Namespace) -> Run:
    write_lines(folder / "train.dat", journals(pairs, seed=1))
    write_lines(folder / "dev.dat", journals(options.dev, seed=2))
    dev = {"path": "dev.dat", "lines": [1, options.dev]}
    config = {
        "data": {"train": "train.dat", "dev": dev, "test": UNUSED_TEST},
        "smt": {"mert": {"iterations": options.iterations}},
    }
    run = run_workflow(folder, config, TARGETS, options.cores)
    kept = read_json(folder / "results/work/corpus/train.counts.json")["kept"]
    decodings = len(read_json(folder / MODEL / "training.json")["iterations"])
    print(
        f"{pairs:,} pairs, {kept:,} after the filters, {decodings} decodings of dev: "
        f"{run.cpu:.0f} CPU s, {run.wall:.0f} s on the clock",
        flush=True,
    )
    return run


def growth(small: Step, large: Step, factor: float) -> str:
    # A tenth of a second is mostly imports and rounding.
    cpu = f"{large.cpu / small.cpu / factor:8.2f}" if small.cpu >= 0.1 else f"{'-':>8}"
    return f"{cpu}{large.memory_mb / small.memory_mb / factor:8.2f}"


def print_steps(sizes: Sequence[int], runs: Sequence[Run]) -> None:
    print(f"\n{'':36}" + "".join(f"{size:24,}" for size in sizes) + f"{'growth':>16}")
    print(f"{'step':36}" + "   CPU s  wall s      MB" * len(sizes) + "     CPU      MB")
    for name in runs[-1].steps:
        steps = [run.steps[name] for run in runs]
        cells = "".join(f"{step.cpu:8.1f}{step.wall:8.1f}{step.memory_mb:8}" for step in steps)
        grown = growth(steps[-2], steps[-1], sizes[-1] / sizes[-2]) if steps[1:] else ""
        print(f"{name:36}{cells}{grown}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=positive, nargs="+", help="numbers of pairs")
    parser.add_argument("--dev", type=positive, default=800, help="sentences to tune on")
    parser.add_argument("--iterations", type=positive, default=10)
    parser.add_argument("--cores", type=positive, default=2)
    parser.add_argument("--keep", type=Path, help="a new folder for the corpora and results")
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")
    sizes = sorted(set(options.sizes))
    with TemporaryDirectory() as temporary:
        root = options.keep or Path(temporary)
        print_steps(sizes, [measure(root / str(size), size, options) for size in sizes])


if __name__ == "__main__":
    main()
