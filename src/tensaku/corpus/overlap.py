"""Evaluation sentences that also stand in the training data."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from tensaku.corpus.example import Example
from tensaku.corpus.filters import match_key
from tensaku.store.files import read_lines


def count_overlap(examples: Iterable[Example], training_files: Sequence[Path]) -> int:
    """How many examples have a source or a correction that is a line of these prepared files."""
    sides = [set(map(match_key, (example.source, *example.corrections))) for example in examples]
    sought = set().union(*sides)
    found: set[str] = set()
    for path in training_files:
        found |= sought.intersection(line.replace(" ", "") for line in read_lines(path))
    return sum(not found.isdisjoint(keys) for keys in sides)
