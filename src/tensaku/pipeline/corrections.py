"""A test set's corrections, with a note of which sentences they belong to."""

import hashlib
import json
import logging
from collections.abc import Sequence
from pathlib import Path

from tensaku.corpus.prepare import load_examples
from tensaku.correction.lines import correct_lines
from tensaku.store.files import read_lines, write_lines
from tensaku.text.candidates import System

logger = logging.getLogger(__name__)

# A spreadsheet's cell can hold a line break, and the result has a line for each sentence.
_LINE_ENDS = str.maketrans("\r\n", "  ")


def correct_test_set(system: System, test: Path, out: Path) -> None:
    sources = _sources(test)
    corrections = correct_lines(system, sources)
    write_lines(_note(out), [_digest(sources)])
    write_lines(out, (text.translate(_LINE_ENDS) for text in corrections))
    changed = sum(map(str.__ne__, sources, corrections))
    logger.info("changed %d of %d sentences", changed, len(sources))


def belongs_to(corrections: Path, test: Path) -> bool:
    """Whether the file corrects the sentences that the test set holds now."""
    note = _note(corrections)
    return note.is_file() and list(read_lines(note)) == [_digest(_sources(test))]


def _sources(test: Path) -> list[str]:
    return [example.source for example in load_examples(test)]


def _note(corrections: Path) -> Path:
    return corrections.with_name(f".{corrections.stem}.sha256")


def _digest(sources: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()
