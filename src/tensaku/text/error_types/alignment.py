"""The character edits between two lines, in time that grows with their length alone."""

from collections.abc import Iterator

from tensaku.text.edits import Edit, diff

_WINDOW = 512  # characters
_WIDEST_WINDOW = 8192
_ANCHOR = 3  # unchanged characters in a row, which are seldom so by chance


def align(source: str, correction: str) -> Iterator[Edit]:
    """Like `diff`, which is quadratic, but a window at a time."""
    at = new_at = 0
    while at < len(source) or new_at < len(correction):
        edits, length = _next_edits(source, correction, at, new_at)
        yield from (Edit(at + edit.start, at + edit.end, edit.text) for edit in edits)
        new_at += length + sum(len(edit.text) - (edit.end - edit.start) for edit in edits)
        at += length


def _next_edits(source: str, correction: str, at: int, new_at: int) -> tuple[list[Edit], int]:
    """The edits in the next stretch of the source, counted from `at`, and the stretch's length."""
    size = _WINDOW
    while True:
        old, new = source[at : at + size], correction[new_at : new_at + size]
        edits = diff(old, new)
        if at + size >= len(source) and new_at + size >= len(correction):
            return edits, len(old)
        if length := _anchor(edits, len(old), size // 2):
            return [edit for edit in edits if edit.end < length], length
        if size >= _WIDEST_WINDOW:
            return edits, len(old)
        size *= 2


def _anchor(edits: list[Edit], length: int, limit: int) -> int:
    """The last unchanged place before `limit` on both sides, if half of what precedes is so too.

    Further on, the edits reflect where the window was cut.
    """
    anchor = at = new_at = kept = 0
    for edit in [*edits, Edit(length, length, "")]:
        run = min(edit.start - at, limit - max(at, new_at))
        kept += run
        if run >= _ANCHOR and 2 * kept >= max(at, new_at) + run:
            anchor = at + run - 1
        at, new_at = edit.end, new_at + edit.start - at + len(edit.text)
    return anchor
