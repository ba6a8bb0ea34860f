"""Error types for Japanese: the categories of Table 4 in Koyama et al. (2020)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tensaku.text.dictionary import DEFAULT_DICTIONARY
from tensaku.text.edits import Edit
from tensaku.text.error_types.alignment import align
from tensaku.text.error_types.changes import find_changes
from tensaku.text.error_types.names import TYPES, ErrorType
from tensaku.text.error_types.rules import name_changes

__all__ = ["TYPES", "ErrorType", "Operation", "TypedEdit", "classify", "extract"]

Operation = Literal["insertion", "deletion", "substitution"]


@dataclass(frozen=True)
class TypedEdit(Edit):
    """An edit with its error type, a key of TYPES."""

    type: str

    @property
    def operation(self) -> Operation:
        if self.start == self.end:
            return "insertion"
        return "substitution" if self.text else "deletion"


def classify(source: str, edits: Sequence[Edit], dictionary: str = DEFAULT_DICTIONARY) -> list[str]:
    """The type of each edit. They must be in order and not overlap. One word has one type."""
    changes = find_changes(source, edits, dictionary)
    return [
        name
        for change, name in zip(changes, name_changes(changes), strict=True)
        for _ in range(change.parts)
    ]


def extract(source: str, correction: str, dictionary: str = DEFAULT_DICTIONARY) -> list[TypedEdit]:
    """The edits of whole words that turn source into correction, in order."""
    changes = find_changes(source, list(align(source, correction)), dictionary)
    return [
        TypedEdit(change.edit.start, change.edit.end, change.edit.text, name)
        for change, name in zip(changes, name_changes(changes), strict=True)
    ]
