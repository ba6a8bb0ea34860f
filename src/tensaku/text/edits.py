"""Edits between two strings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel


@dataclass(frozen=True)
class Edit:
    """Replace source[start:end] with text."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class ScoredEdit(Edit):
    """With the probability that it is right."""

    score: float


def changed_spans(
    source: Sequence[str], correction: Sequence[str]
) -> list[tuple[int, int, int, int]]:
    """(start, end) in the source and in the correction of each stretch where the two differ.

    The longest common subsequence stays, so no item that could be kept is part of a change.
    """
    spans = []
    source_at = correction_at = 0
    for block in Indel.opcodes(source, correction).as_matching_blocks():
        if (block.a, block.b) != (source_at, correction_at):
            spans.append((source_at, block.a, correction_at, block.b))
        source_at, correction_at = block.a + block.size, block.b + block.size
    return spans


def diff(source: str, correction: str) -> list[Edit]:
    """The character edits that turn source into correction, in order and never adjacent."""
    return [
        Edit(start, end, correction[first:last])
        for start, end, first, last in changed_spans(source, correction)
    ]


def apply(source: str, edits: Iterable[Edit]) -> str:
    """Apply edits that are in order and do not overlap."""
    parts, at = [], 0
    for edit in edits:
        parts += [source[at : edit.start], edit.text]
        at = edit.end
    return "".join(parts) + source[at:]
