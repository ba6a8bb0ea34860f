"""M2's verdict on each edit of a sentence, placed in the text as typed."""

from dataclasses import dataclass

from tensaku.metrics.m2 import Arc, Reading
from tensaku.metrics.units import Tokens, TypedText
from tensaku.text.edits import Edit, changed_spans


@dataclass(frozen=True)
class MatchedEdits:
    """Offsets count the source's code points, and texts are the hypothesis's or the reference's."""

    reference: int  # the index of the one that M2 chose
    tp: tuple[Edit, ...]
    fp: tuple[Edit, ...]
    fn: tuple[Edit, ...]


def match_edits(
    source: TypedText, hypothesis: TypedText, reference: TypedText, reading: Reading
) -> MatchedEdits:
    """The reading must be against the edits that aligning source and reference gives."""

    def typed(arc: Arc, other: TypedText) -> Edit:
        start, end, first, last = _trim(arc, source.tokens, other.tokens)
        return source.edit(start, end, other, first, last)

    proposed = list(enumerate(typed(arc, hypothesis) for arc in reading.proposed))
    gold, found = changed_spans(source.tokens, reference.tokens), set(reading.matches.values())
    return MatchedEdits(
        reading.annotator,
        tp=tuple(edit for place, edit in proposed if place in reading.matches),
        fp=tuple(edit for place, edit in proposed if place not in reading.matches),
        fn=tuple(typed(arc, reference) for index, arc in enumerate(gold) if index not in found),
    )


def _trim(arc: Arc, source: Tokens, other: Tokens) -> Arc:
    """M2 lets an edit take in unchanged tokens at its ends, which no reader would mark."""
    start, end, first, last = arc
    while start < end and first < last and source[start] == other[first]:
        start, first = start + 1, first + 1
    while start < end and first < last and source[end - 1] == other[last - 1]:
        end, last = end - 1, last - 1
    return start, end, first, last
