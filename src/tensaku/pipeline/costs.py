"""Estimates of each step's memory and time, from the size of the corpora that it works on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

# Megabytes of text for each megabyte of file: compression hides some, and markup adds some.
_TEXT_SHARE = {".gz": 4, ".bz2": 5, ".xz": 5, ".zip": 4, ".tgz": 4, ".dat": 0.4, ".xml": 0.5}
# Many partitions allow no more than a day. Training and tuning resume on a retry.
_MOST_MINUTES = 24 * 60


def text_megabytes(files: Iterable[Path]) -> float:
    total = 0.0
    for file in files:
        size = file.stat().st_size / 1e6
        for suffix in file.suffixes:
            size *= _TEXT_SHARE.get(suffix, 1)
        total += size
    return total


@dataclass(frozen=True)
class Cost:
    """A fixed part, and a part for each megabyte of text. Lang-8's pairs are about 200."""

    memory_mb: int
    memory_mb_per_mb: float
    minutes: int
    minutes_per_mb: float

    def for_processes(self, count: int) -> "Cost":
        return replace(self, memory_mb=self.memory_mb * count)

    def with_memory(self, further_mb: int) -> "Cost":
        return replace(self, memory_mb=self.memory_mb + further_mb)

    def memory(self, text_mb: float, attempt: int) -> int:
        """Each retry asks for half as much again, in case memory ended the last."""
        return round((self.memory_mb + self.memory_mb_per_mb * text_mb) * (attempt + 1) / 2)

    def runtime(self, text_mb: float, attempt: int) -> int:
        minutes = (self.minutes + self.minutes_per_mb * text_mb) * attempt
        return min(round(minutes), _MOST_MINUTES)


COSTS = {
    "stream": Cost(600, 1, 10, 0.1),
    "subwords": Cost(800, 20, 10, 0.5),
    "nmt_prepare": Cost(1000, 10, 10, 0.3),
    "nmt_small": Cost(2000, 2, 60, 60),
    "nmt_paper": Cost(10000, 10, 240, 30),
    "synthesise": Cost(3000, 2, 30, 0.1),
    "tagger": Cost(1500, 8, 30, 1),
    "combine": Cost(5000, 10, 60, 0.5),
    "correct": Cost(3000, 10, 30, 0.2),
    "aligner": Cost(1000, 60, 30, 10),
    "tables": Cost(1500, 40, 15, 2),
    "moses_tables": Cost(2500, 20, 30, 10),
    "language_model": Cost(600, 1, 15, 0.3),
    "compile": Cost(1000, 30, 10, 0.5),
    "tune": Cost(2000, 30, 60, 1),
    "moses_tune": Cost(4000, 150, 480, 10),
    "detection_label": Cost(1500, 10, 15, 10),
    "detection_encoder": Cost(6000, 30, 120, 600),
    "detection_bilstm": Cost(1500, 30, 30, 60),
    "package": Cost(2000, 0, 10, 0.1),
    "report": Cost(1000, 300, 20, 10),
}
