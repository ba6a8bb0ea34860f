"""Timing a call or a program, and the line that sets it beside its peer."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NoReturn, TypeVar

T = TypeVar("T")

TENSAKU = Path(sys.executable).with_name("tensaku")


@dataclass(frozen=True)
class Timed(Generic[T]):
    result: T
    cpu: float  # seconds, with those of the programs that it ran
    wall: float


def timed(call: Callable[[], T]) -> Timed[T]:
    cpu, wall = _cpu_seconds(), time.perf_counter()
    result = call()
    return Timed(result, _cpu_seconds() - cpu, time.perf_counter() - wall)


def timed_program(
    command: Sequence[str | Path], text: str = "", cwd: Path | None = None
) -> Timed[str]:
    """The result is what it prints, given `text`. If it fails, so does the benchmark."""

    def run() -> str:
        done = subprocess.run(command, input=text, cwd=cwd, capture_output=True, encoding="utf-8")
        if done.returncode:
            sys.exit(f"{command[0]} ended with status {done.returncode}:\n{done.stderr[-3000:]}")
        return done.stdout

    return timed(run)


def print_ratio(work: str, peer: str, theirs: float, ours: float, agreement: str) -> None:
    times = f"{peer} {theirs:.3f} s, tensaku {ours:.3f} s"
    print(f"{work}: {theirs / ours:.1f}× ({times}); {agreement}", flush=True)


def skip(work: str, cause: str) -> NoReturn:
    print(f"{work}: skipped, {cause}")
    sys.exit(0)


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
