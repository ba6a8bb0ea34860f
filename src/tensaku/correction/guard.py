"""Passing over edits that would break what a model cannot know: addresses, names and symbols."""

import re
from collections.abc import Sequence

from tensaku.text.edits import Edit
from tensaku.text.normalise import normalise, squeeze
from tensaku.text.sentences import ADDRESS, LETTERS

_LATIN_WORD = re.compile("[A-Za-zＡ-Ｚａ-ｚ]+")
# Of normalised text: all but Japanese writing and its punctuation. Half-width kana count too.
_FOREIGN = re.compile(f"[ｦ-ﾟ]|[^{LETTERS}ー、。,.!?「」『』・]")


def harmless(sentence: str, edits: Sequence[Edit]) -> list[Edit]:
    """The edits that leave addresses alone, cut no Latin word and move nothing foreign.

    A decoder that may reorder shuffles the characters that its language model has never seen.
    """
    removed = [set(squeeze(normalise(sentence[edit.start : edit.end]))) for edit in edits]
    added = [set(edit.text) for edit in edits]
    moved = set().union(*removed) & set().union(*added)
    carried = [(out | into) & moved for out, into in zip(removed, added, strict=True)]
    refused = {
        at
        for at, edit in enumerate(edits)
        if _breaks(sentence, edit) or any(map(_FOREIGN.match, carried[at]))
    }
    # Both halves of a move go, or its characters would be lost or doubled.
    pending = list(refused)
    while pending:
        chars = carried[pending.pop()]
        partners = {at for at, others in enumerate(carried) if chars & others} - refused
        refused |= partners
        pending += partners
    return [edit for at, edit in enumerate(edits) if at not in refused]


def _breaks(sentence: str, edit: Edit) -> bool:
    return any(
        edit.start < address.end() and address.start() < edit.end
        for address in ADDRESS.finditer(sentence)
    ) or any(
        word.start() < offset < word.end()
        for word in _LATIN_WORD.finditer(sentence)
        for offset in (edit.start, edit.end)
    )
