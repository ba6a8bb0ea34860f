"""What `tensaku.load` returns, and the records that it gives."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike

from tensaku.correction.lines import find_edits
from tensaku.correction.models import open_model
from tensaku.paths import expand_home
from tensaku.text import edits as plain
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
        if isinstance(sentences, str):
            raise TypeError("correct takes a list of texts; for one, write correct([text])")
        lines = list(sentences)
        for at, line in enumerate(lines):
            if not isinstance(line, str):
                raise TypeError(f"correct takes texts, but item {at} is {line!r}")
        lines = list(map(str, lines))  # mojimoji refuses subclasses, such as NumPy's
        return [
            describe(line, edits, self._dictionary)
            for line, edits in zip(lines, find_edits(self._system, lines), strict=True)
        ]


def load(
    model: str | PathLike[str],
    device: str | None = None,
    *,
    dictionary: str | None = None,
    min_score: float | None = None,
) -> Corrector:
    """Open a model folder.

    `device` is a torch device for a neural model; by default CUDA when present. `dictionary`
    names a UniDic in place of the one that the model records. `min_score`, from 0 to 1, is the
    least score of an edit that is made: a higher one trades recall for precision.
    """
    return Corrector(*open_model(expand_home(model), device, dictionary, min_score=min_score))
