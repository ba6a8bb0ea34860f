"""From a system's normalised output back to edits of the sentence as it was typed."""

from collections.abc import Iterator, Sequence

from tensaku.correction.guard import harmless
from tensaku.text.edits import Edit, ScoredEdit, changed_spans
from tensaku.text.normalise import BLANKS, clusters, normalise, squeeze


def edits_as_typed(sentence: str, hypothesis: str) -> list[Edit]:
    """The edits that make `sentence` read as `hypothesis`, if harmless, keeping its blanks."""
    if squeeze(normalise(sentence)) == hypothesis:
        return []
    typed = [(start, end, text) for start, end, raw in clusters(sentence) if (text := squeeze(raw))]
    wanted = [text for _, _, text in clusters(hypothesis)]
    edits: list[Edit] = []
    for first, last, since, until in changed_spans([text for _, _, text in typed], wanted):
        if first < last:
            start, end = typed[first][0], typed[last - 1][1]
        else:
            # What is added, a particle as a rule, goes with the word before it.
            start = end = typed[first - 1][1] if first else typed[0][0]
        edits.append(Edit(start, end, "".join(wanted[since:until])))
    return [piece for edit in harmless(sentence, edits) for piece in _around_blanks(sentence, edit)]


def with_scores(sentence: str, edits: list[Edit], scored: Sequence[ScoredEdit]) -> list[Edit]:
    """Give each edit of the text as typed the score of the nearest edit of its normalised form."""

    def score(edit: Edit) -> float:
        at = len(squeeze(normalise(sentence[: edit.start])))
        return min(scored, key=lambda other: max(other.start - at, at - other.end, 0)).score

    return [ScoredEdit(e.start, e.end, e.text, score(e)) for e in edits] if scored else edits


def _around_blanks(sentence: str, edit: Edit) -> Iterator[Edit]:
    """Cut an edit at each blank in it; the first piece takes the new text."""
    start, text = edit.start, edit.text
    for blank in BLANKS.finditer(sentence, edit.start, edit.end):
        if start < blank.start() or text:
            yield Edit(start, blank.start(), text)
        start, text = blank.end(), ""
    if start < edit.end or text:
        yield Edit(start, edit.end, text)
