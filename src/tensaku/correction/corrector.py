"""What `tensaku.load` returns for a corrector, and the records that it gives."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NoReturn

from tensaku.correction.lines import find_edits
from tensaku.errors import TensakuError
from tensaku.text import edits as plain
from tensaku.text.arguments import as_texts
from tensaku.text.candidates import System
from tensaku.text.error_types import classify


@dataclass(frozen=True)
class Edit:
    """Replace source[start:end] with text, mending an error of this type.

    `score` is the probability that the edit is right. Only the model of `recipe: best` gives one.
    """

    start: int
    end: int
    text: str
    type: str
    score: float | None = None


@dataclass(frozen=True)
class Correction:
    """A text as it was typed, the same with the edits applied, and the edits in order."""

    source: str
    correction: str
    edits: list[Edit]


def describe(source: str, edits: list[plain.Edit], dictionary: str) -> Correction:
    types = classify(source, edits, dictionary) if edits else []
    typed = [Edit(**vars(edit), type=kind) for edit, kind in zip(edits, types, strict=True)]
    return Correction(source, plain.apply(source, edits), typed)


class Corrector:
    """A trained model, made by `tensaku.load`. Safe to call from several threads."""

    def __init__(self, system: System, dictionary: str) -> None:
        self._system = system
        self._dictionary = dictionary

    def correct(self, sentences: Iterable[str]) -> list[Correction]:
        """One correction for each text; a paragraph is corrected sentence by sentence."""
        lines = as_texts(sentences, "correct")
        return [
            describe(line, edits, self._dictionary)
            for line, edits in zip(lines, find_edits(self._system, lines), strict=True)
        ]

    def detect(self, sentences: Iterable[str], explain_in: str = "both") -> NoReturn:
        raise TensakuError("this model is a corrector; call correct, or load a detector")
