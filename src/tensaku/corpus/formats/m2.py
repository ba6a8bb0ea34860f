"""M2: tokenised sources, each with the gold edits of its annotators."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from tensaku.corpus.example import Example
from tensaku.corpus.file import File
from tensaku.corpus.lines import numbered_lines
from tensaku.errors import input_error

_JAPANESE = re.compile("[\u3000-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_SHAPE = "expected A start end|||type|||corrections|||required|||comment|||annotator"


@dataclass(frozen=True)
class M2Edit:
    """Replace tokens[start:end] with any of the alternatives."""

    start: int
    end: int
    alternatives: tuple[str, ...]
    """Each is tokens joined by spaces; an empty one deletes."""
    type: str


@dataclass(frozen=True)
class M2Sentence:
    tokens: tuple[str, ...]
    annotators: dict[int, tuple[M2Edit, ...]]
    """At least one, by rising number. Edits stand in the file's order."""

    def example(self, spaced: bool = False) -> Example:
        """One correction an annotator. Unless `spaced`, Japanese loses its token boundaries."""
        sides = [self.tokens, *(self._corrected(edits) for edits in self.annotators.values())]
        if spaced or not any(map(_JAPANESE.search, self.tokens)):
            texts = [" ".join(side) for side in sides]
        elif all(len(token) == 1 for token in self.tokens):
            texts = ["".join(side) for side in sides]
        else:
            texts = [_join_words(side) for side in sides]
        return Example(texts[0], tuple(texts[1:]))

    def _corrected(self, edits: Sequence[M2Edit]) -> list[str]:
        tokens: list[str] = []
        at = 0
        for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
            if edit.start >= at:  # Of overlapping edits, only the first can apply.
                tokens += [*self.tokens[at : edit.start], *edit.alternatives[0].split()]
                at = edit.end
        return [*tokens, *self.tokens[at:]]


def read_m2(path: Path | File, encoding: str = "utf-8") -> Iterator[M2Sentence]:
    file = path if isinstance(path, File) else File.at(path)
    tokens: tuple[str, ...] | None = None
    edits: dict[int, list[M2Edit]] = {}
    for number, line in numbered_lines(file, encoding):
        kind, _, rest = line.strip().replace("\t", " ").partition(" ")
        if kind == "S":
            if tokens is not None:
                yield _sentence(tokens, edits)
            tokens, edits = tuple(rest.split()), {}
        elif kind == "A" and tokens is not None:
            try:
                annotator, edit = _annotation(rest, len(tokens))
            except ValueError as error:
                raise input_error(file.name, number, str(error)) from None
            edits.setdefault(annotator, []).extend([edit] if edit else [])
        elif kind:
            raise input_error(file.name, number, "expected an S line, or an A line after one")
    if tokens is not None:
        yield _sentence(tokens, edits)


def _sentence(tokens: tuple[str, ...], edits: dict[int, list[M2Edit]]) -> M2Sentence:
    return M2Sentence(tokens, {number: tuple(edits[number]) for number in sorted(edits)} or {0: ()})


def _annotation(text: str, length: int) -> tuple[int, M2Edit | None]:
    try:
        # Splitting from both ends keeps a correction that is itself a bar.
        span, kind, rest = text.split("|||", 2)
        corrections, _, _, number = rest.rsplit("|||", 3)
        start, end = map(int, span.split())
        annotator = int(number)
    except ValueError:
        raise ValueError(_SHAPE) from None
    if kind == "noop" or (start, end) == (-1, -1):
        return annotator, None
    if not 0 <= start <= end <= length:
        raise ValueError(f"the span {start} {end} is not within the sentence's {length} tokens")
    choices = (" ".join(choice.split()) for choice in corrections.split("||"))
    alternatives = tuple("" if choice == "-NONE-" else choice for choice in choices)
    return annotator, M2Edit(start, end, alternatives, kind)


def _join_words(tokens: Sequence[str]) -> str:
    """Japanese as it is written: a space stands only between two Latin words or numbers."""
    parts = list(tokens[:1])
    for left, right in pairwise(tokens):
        joint = left[-1] + right[0]
        parts.append(f" {right}" if joint.isalnum() and not _JAPANESE.search(joint) else right)
    return "".join(parts)
