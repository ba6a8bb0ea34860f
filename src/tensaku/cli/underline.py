"""Showing a line with its errors underlined, and a note on each."""

import re

import typer
from rich.cells import cell_len

from tensaku.detection.detector import Detection
from tensaku.text.edits import Edit, apply

# A terminal would obey these. One space for each keeps the offsets.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def underline(detection: Detection, colour: bool) -> str:
    """Without colour, a line of carets stands under the text."""
    line, errors = _CONTROLS.sub(" ", detection.source), detection.errors
    if not errors:
        return line
    if colour:
        styled = (typer.style(line[e.start : e.end], fg="red", underline=True) for e in errors)
        shown = [
            apply(line, [Edit(e.start, e.end, s) for e, s in zip(errors, styled, strict=True)])
        ]
    else:
        ends = [0, *(error.end for error in errors)]
        carets = (
            " " * cell_len(line[after : error.start])
            + "^" * cell_len(line[error.start : error.end])
            for after, error in zip(ends, errors, strict=False)
        )
        shown = [line, "".join(carets)]
    notes = (f"  {line[e.start : e.end]} ({e.label}, {e.score:.2f}): {e.comment}" for e in errors)
    return "\n".join([*shown, *(_CONTROLS.sub(" ", note) for note in notes)])
