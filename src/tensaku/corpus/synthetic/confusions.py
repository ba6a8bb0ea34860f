"""Confusions learnt from real pairs, and carried over to other words of the same class."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tensaku.corpus.synthetic.sentence import Sentence
from tensaku.corpus.synthetic.slips import Slip
from tensaku.corpus.synthetic.usage import Usage, is_grammatical, shape
from tensaku.text.error_types import extract
from tensaku.text.error_types.grammar import root

_LONGEST_CHANGE = 5  # words
_MOST_EDITS = 3  # a pair with more is a rewrite, whose edits depend on each other
_CASES = ("が", "を", "に", "で", "と", "へ", "から")


class Confusion(NamedTuple):
    before: str  # the class of the word before the change, or "" for any
    changed: tuple[str, ...]  # the classes of the correct words
    after: str  # the coarse class of the next word, or "" for any
    predicate: str  # the lemma that a case particle depends on, or "" for any
    spelling: str  # of the correct words, or "" where the first lends its root to `wrong`
    wrong: str


class Confusions:
    """Those of one error type."""

    def __init__(self, counts: Counter[Confusion]) -> None:
        self.total = counts.total()
        self._by_first: dict[str, list[tuple[Confusion, int]]] = defaultdict(list)
        for confusion, count in counts.items():
            self._by_first[confusion.before or confusion.changed[0]].append((confusion, count))

    def find(self, sentence: Sentence) -> Iterator[Slip]:
        shapes = [shape(word) for word in sentence.words[: sentence.size + 1]]
        fine = tuple(name for name, _ in shapes)
        for at in range(sentence.size):
            for confusion, count in self._by_first.get(fine[at], ()):
                before, changed, after, predicate, spelling, wrong = confusion
                first = at + bool(before)
                last = first + len(changed)
                if last > sentence.size or fine[first:last] != changed:
                    continue
                if after and shapes[last][1] != after:
                    continue
                if predicate and sentence.head(sentence.predicate_after(first)) != predicate:
                    continue
                if changed and not spelling:
                    yield Slip(first, last, (root(sentence.words[first]) + wrong,), count)
                elif spelling == sentence.spell(first, last):
                    yield Slip(first, last, (wrong,), count)


def learn_confusions(
    pairs: Iterable[tuple[str, str]], usage: Usage, dictionary: str
) -> dict[str, Confusions]:
    """By error type. An edit whose wrong side is ordinary Japanese teaches nothing."""
    counts: dict[str, Counter[Confusion]] = defaultdict(Counter)
    for source, correction in pairs:
        edits = extract(source, correction, dictionary)
        if not 0 < len(edits) <= _MOST_EDITS:
            continue
        right, shift = Sentence(correction, dictionary), 0
        for edit in edits:
            start = edit.start + shift
            shift += len(edit.text) - (edit.end - edit.start)
            words = _words_at(right, start, start + len(edit.text))
            if words and edit.type not in ("word-order", "other"):
                wrong = source[edit.start : edit.end]
                if confusion := _generalise(right, *words, wrong, usage, dictionary):
                    counts[edit.type][confusion] += 1
    return {name: Confusions(found) for name, found in counts.items()}


def _words_at(sentence: Sentence, start: int, end: int) -> tuple[int, int] | None:
    spans = [sentence.span(at, at + 1) for at in range(sentence.size)]
    first = sum(stop <= start for _, stop in spans)
    last = sum(stop <= end for _, stop in spans)
    fits = last and last - first <= _LONGEST_CHANGE and sentence.span(first, last) == (start, end)
    return (first, last) if fits else None


def _generalise(
    right: Sentence, first: int, last: int, wrong: str, usage: Usage, dictionary: str
) -> Confusion | None:
    words, spelling = right.words[first:last], right.spell(first, last)
    changed = tuple(shape(word)[0] for word in words)
    before, after = shape(right.words[first - 1])[0], shape(right.words[last])[1]
    if first and spelling in _CASES and wrong in _CASES:
        predicate = right.head(right.predicate_after(first))
        rare = usage.cases[wrong, predicate] * 10 < usage.cases[spelling, predicate]
        if not rare or not predicate or {spelling, wrong} == {"に", "へ"}:
            return None
        return Confusion("", changed, "", predicate, spelling, wrong)
    leans_back = not words or words[0].pos in ("助詞", "助動詞", "接尾辞", "補助記号")
    if (leans_back and not first) or _is_ordinary(
        right, first - leans_back, first, last, wrong, usage, dictionary
    ):
        return None
    before = before if leans_back else ""
    if words and not is_grammatical(words[0]) and all(map(is_grammatical, words[1:])):
        stem = root(words[0])
        if stem and wrong.startswith(stem) and (words[0].form or len(words) > 1):
            return Confusion(before, changed, after, "", "", wrong.removeprefix(stem))
    return Confusion(before, changed, after, "", spelling, wrong)


def _is_ordinary(
    right: Sentence, start: int, first: int, last: int, wrong: str, usage: Usage, dictionary: str
) -> bool:
    """Whether words[start:last + 1], with `wrong` for words[first:last], could be correct."""
    head, lead = right.spell(0, start), right.spell(start, first)
    source = Sentence(head + lead + wrong + right.spell(last, right.size), dictionary)
    end = len(head + lead + wrong + right.words[last].surface)
    spans = (source.span(at, at + 1) for at in range(source.size))
    window = [source.words[at] for at, (a, b) in enumerate(spans) if b > len(head) and a < end]
    return usage.allows(window if last < right.size else [*window, right.words[last]])
