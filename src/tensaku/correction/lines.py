"""Correcting lines of text with a system: split, decode, and keep all that is not edited."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tensaku.correction.restore import edits_as_typed, with_scores
from tensaku.correction.width import Habits
from tensaku.text.candidates import MAX_SENTENCE_LENGTH, System
from tensaku.text.edits import Edit, apply
from tensaku.text.normalise import normalise, squeeze
from tensaku.text.sentences import ADDRESS, JAPANESE, sentence_spans

logger = logging.getLogger(__name__)

# Sentences handed to a system at once: enough to sort into even batches, and a bound on memory.
_CHUNK = 2048


def find_edits(system: System, lines: Sequence[str], first_line: int = 1) -> list[list[Edit]]:
    """The edits of each line, at offsets into the line. `first_line` numbers the warnings."""
    split = [list(_sentences(line, number)) for number, line in enumerate(lines, first_line)]
    distinct = list(dict.fromkeys(sentence for sentences in split for _, sentence in sentences))
    edits: dict[str, list[Edit]] = {}
    for at in range(0, len(distinct), _CHUNK):
        chunk = distinct[at : at + _CHUNK]
        for sentence, (best, *_) in zip(chunk, system.candidates(chunk), strict=True):
            edits[sentence] = with_scores(sentence, edits_as_typed(sentence, best.text), best.edits)
    return [
        _in_writers_width(
            line,
            [
                replace(edit, start=start + edit.start, end=start + edit.end)
                for start, sentence in sentences
                for edit in edits[sentence]
            ],
        )
        for line, sentences in zip(lines, split, strict=True)
    ]


def correct_lines(system: System, lines: Sequence[str]) -> list[str]:
    return list(map(apply, lines, find_edits(system, lines)))


def _sentences(line: str, number: int) -> Iterator[tuple[int, str]]:
    """The offset and text of each sentence that is a system's to correct."""
    for start, end in sentence_spans(line):
        sentence = line[start:end]
        if not JAPANESE.search(ADDRESS.sub("", sentence)):
            continue
        if (length := len(squeeze(normalise(sentence)))) > MAX_SENTENCE_LENGTH:
            logger.warning(
                "line %d: a sentence of %d characters is left unchanged; the limit is %d",
                number,
                length,
                MAX_SENTENCE_LENGTH,
            )
            continue
        yield start, sentence


def _in_writers_width(line: str, edits: list[Edit]) -> list[Edit]:
    if not any(char.isascii() for edit in edits for char in edit.text):
        return edits
    habits = Habits(line)
    return [
        replace(
            edit,
            text=habits.widen(
                edit.text, line[max(edit.start - 1, 0) : edit.start], line[edit.end : edit.end + 1]
            ),
        )
        for edit in edits
    ]
