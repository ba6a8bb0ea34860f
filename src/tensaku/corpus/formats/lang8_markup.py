"""A Lang-8 correction less its tags, struck-out text and the corrector's remarks."""

import re
import unicodedata

from rapidfuzz.distance import Indel

_TAG = re.compile(
    r"(\[/?(?:sline|f-[a-z]+|red|blue|bold|gr[ae]y|赤|青|太字)\]"
    r"|</?(?:a|b|big|br|del|div|em|font|h[1-6]|hr|i|img|ins|li|ol|p|s|small|span|strike|strong"
    r"|sub|sup|u|ul|wbr)(?:\s[^<>]*+|/)?>)",
    re.IGNORECASE,
)
_STRIKE = re.compile(r"[\[<](/?)(?:sline|del|strike|s)\b", re.IGNORECASE)
_PARENTHESIS = re.compile("[(（)）]")
_PRAISE = re.compile(
    r"[\s←→⇒]*(?<![a-zａ-ｚ])(?:very\s)?(ok|ｏｋ|good|ｇｏｏｄ)(?:\sjob)?[\s!！.。♪☆★~～]*$",
    re.IGNORECASE,
)
# How far back praise is sought, and how many groups on a match: both keep the time linear.
_TAIL = 40
_LOOKAHEAD = 8


def plain_correction(source: str, correction: str) -> str:
    untagged = _without_tags(source, correction)
    plain = _without_praise(source, _without_remarks(source, untagged))
    return plain if plain == untagged else plain.rstrip()


def _without_tags(source: str, correction: str) -> str:
    """A tag with no partner goes alone. One that the learner typed is text."""
    pieces = _TAG.split(correction)  # text, tag, text, tag…, text
    if len(pieces) == 1:
        return correction
    typed = set(_TAG.findall(source))
    kept, strikes = [pieces[0]], []
    for tag, text in zip(pieces[1::2], pieces[2::2], strict=True):
        if tag in typed:
            kept.append(tag)
        elif strike := _STRIKE.match(tag):
            if not strike[1]:
                strikes.append(len(kept))
            elif strikes:
                del kept[strikes.pop() :]
        kept.append(text)
    return "".join(kept)


def _without_remarks(source: str, correction: str) -> str:
    """Each parenthesis of the learner's keeps its counterpart in the correction; the rest go."""
    groups = _groups(correction)
    if not groups:
        return correction
    kept, at = set(), 0
    for typed in _groups(source):
        scores = [_likeness(source, typed, correction, g) for g in groups[at : at + _LOOKAHEAD]]
        if scores and max(scores) >= 0.5:
            at += scores.index(max(scores)) + 1
            kept.add(at - 1)
    parts, at = [], 0
    for index, (start, end) in enumerate(groups):
        if index not in kept:
            parts.append(correction[at:start])
            at = end
    return "".join(parts) + correction[at:]


def _groups(text: str) -> list[tuple[int, int]]:
    """The outermost spans in parentheses of either width. An unclosed one runs to the end."""
    spans, start, depth = [], 0, 0
    for mark in _PARENTHESIS.finditer(text):
        if mark[0] in "(（":
            start = start if depth else mark.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                spans.append((start, mark.end()))
    return [*spans, (start, len(text))] if depth else spans


def _likeness(
    source: str, typed: tuple[int, int], correction: str, group: tuple[int, int]
) -> float:
    """The similarity of the contents, from 0 to 1, plus a half for following the same character."""
    ours, theirs = (
        unicodedata.normalize("NFKC", text[start : min(end, start + 200)]).strip("()")
        for text, (start, end) in ((source, typed), (correction, group))
    )
    same_place = source[typed[0] - 1 : typed[0]] == correction[group[0] - 1 : group[0]]
    return Indel.normalized_similarity(ours, theirs) + same_place / 2


def _without_praise(source: str, correction: str) -> str:
    """A trailing OK or GOOD goes, unless it is the learner's own."""
    if not re.search("[kdｋｄKDＫＤ]", correction):
        return correction
    praise = _PRAISE.search(correction, max(0, len(correction) - _TAIL))
    if not praise:
        return correction
    word, before, after = (
        unicodedata.normalize("NFKC", text).lower() for text in (praise[1], source, correction)
    )
    return correction[: praise.start()] if after.count(word) > before.count(word) else correction
