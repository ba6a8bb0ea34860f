"""Edits of characters, widened and joined into changes of whole words."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tensaku.text.edits import Edit, apply
from tensaku.text.error_types.grammar import (
    PARTICLE,
    continues,
    inflects,
    is_particle,
    is_punctuation,
    is_te,
    spell,
)
from tensaku.text.morphemes import Word, analyse
from tensaku.text.normalise import normalise, squeeze
from tensaku.text.sentences import sentence_spans

_LONGEST_PREDICATE = 8  # words on either side of a change


@dataclass(frozen=True)
class Side:
    """A changed stretch of the source, or of the correction."""

    text: str  # normalised, without blanks and marks
    marks: str  # its punctuation and symbols
    words: Sequence[Word]
    predicate: Sequence[Word]  # `words` with the stem before them and the endings after them
    before: str  # the part of `predicate` that precedes `words`
    after: str
    previous: Word | None
    following: Sequence[Word]  # the next few words
    rest: Sequence[Word]  # the next few words after `predicate`


@dataclass(frozen=True)
class Change:
    edit: Edit
    parts: int  # how many of the given edits it joins
    sentence: int
    old: Side
    new: Side


@dataclass(frozen=True)
class _Span:
    """source[start:end] becomes correction[first:last]."""

    start: int
    end: int
    first: int
    last: int
    parts: int = 1

    def join(self, later: "_Span") -> "_Span":
        return replace(self, end=later.end, last=later.last, parts=self.parts + later.parts)


class _Sentence:
    def __init__(self, text: str, dictionary: str) -> None:
        morphemes = analyse(text, dictionary)
        self.text = text
        self.words = [morpheme.word for morpheme in morphemes]
        self.starts = [morpheme.start for morpheme in morphemes]
        self.ends = [morpheme.end for morpheme in morphemes]

    def cuts_word(self, at: int) -> bool:
        index = bisect_right(self.ends, at)
        return index < len(self.starts) and self.starts[index] < at

    def has_particle(self, at: int) -> bool:
        """Whether the character at this offset is in a particle other than て."""
        index = bisect_right(self.ends, at)
        return any(is_particle(word) and not is_te(word) for word in self.words[index : index + 1])

    def cuts_predicate(self, at: int) -> bool:
        index = bisect_right(self.ends, at)
        return self._continues(index) and inflects(self.words[index - 1])

    def side(self, start: int, end: int) -> Side:
        first = bisect_right(self.ends, start)
        last = bisect_left(self.starts, end) if end > start else first
        words = [word for word in self.words[first:last] if not is_punctuation(word)]
        # What stands where there are no words can only have been an ending of the word before.
        head, tail = first if words else max(first - 1, 0), last
        while first - head < _LONGEST_PREDICATE and self._continues(head):
            head -= 1
        while tail - last < _LONGEST_PREDICATE and self._continues(tail):
            tail += 1
        before, after = self.words[head:first], self.words[last:tail]
        text = squeeze(normalise(self.text[start:end]))
        return Side(
            text="".join(char for char in text if not _is_mark(char)),
            marks="".join(filter(_is_mark, text)),
            words=words,
            predicate=[*before, *words, *after],
            before=spell(before),
            after=spell(after),
            previous=self.words[first - 1] if first else None,
            following=self.words[last : last + 3],
            rest=self.words[tail : tail + 3],
        )

    def _continues(self, index: int) -> bool:
        return 0 < index < len(self.words) and continues(self.words[index - 1], self.words[index])


def find_changes(source: str, edits: Sequence[Edit], dictionary: str) -> list[Change]:
    """The changes that the edits make, in order. Each edit is part of exactly one."""
    if not edits:
        return []
    old, new = _Sentence(source, dictionary), _Sentence(apply(source, edits), dictionary)
    stops = [end for _, end in sentence_spans(source)][:-1]
    return [
        Change(
            Edit(span.start, span.end, new.text[span.first : span.last]),
            span.parts,
            bisect_right(stops, span.start),
            old.side(span.start, span.end),
            new.side(span.first, span.last),
        )
        for span in _widen(list(_spans(edits, len(source))), old, new)
    ]


def _is_mark(char: str) -> bool:
    return unicodedata.category(char)[0] in "PS"


def _spans(edits: Sequence[Edit], length: int) -> Iterator[_Span]:
    shift = done = 0
    for edit in edits:
        if not done <= edit.start <= edit.end <= length:
            raise ValueError(f"{edit} overlaps the edit before it or lies outside the source")
        first = edit.start + shift
        yield _Span(edit.start, edit.end, first, first + len(edit.text))
        shift += len(edit.text) - (edit.end - edit.start)
        done = edit.end


def _widen(spans: Sequence[_Span], old: _Sentence, new: _Sentence) -> list[_Span]:
    """Grow each span until it cuts no word on either side, and join those that meet in a word."""

    def cuts(at: int, new_at: int, outside: int) -> bool:
        # A word of the source that runs on into a particle of the correction is a misreading.
        return new.cuts_word(new_at) or (old.cuts_word(at) and not new.has_particle(outside))

    widened: list[_Span] = []
    for index, span in enumerate(spans):
        floor = widened[-1].end if widened else 0
        ceiling = spans[index + 1].start if index + 1 < len(spans) else len(old.text)
        start, end, first, last = span.start, span.end, span.first, span.last
        if not _is_whole(span, old, new):
            while start > floor and cuts(start, first, first - 1):
                start, first = start - 1, first - 1
            while end < ceiling and cuts(end, last, last):
                end, last = end + 1, last + 1
        span = _Span(start, end, first, last)
        meets = widened and start == floor
        if meets and (cuts(start, first, first - 1) or new.cuts_predicate(first)):
            span = widened.pop().join(span)
        widened.append(span)
    return widened


def _is_whole(span: _Span, old: _Sentence, new: _Sentence) -> bool:
    """A missing or wrong particle misleads the source's analysis, so the correction's decides."""
    removed = old.text[span.start : span.end]
    added = new.text[span.first : span.last]
    return (
        all(PARTICLE.fullmatch(text) for text in (removed, added) if text)
        and not new.cuts_word(span.first)
        and not new.cuts_word(span.last)
    )
