"""The sentence browser's data, packed as arrays, since names would double the page's size.

A sentence is [source, references, outputs]. A reference is [text, edits], an output is
[text, edits, the systems that wrote it], and an edit is [start, end, text, type, outcome].
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from tensaku.report.marking import Marked, Sentence


def pack(systems: Sequence[str], sentences: Sequence[Sentence]) -> dict[str, Any]:
    return {"systems": systems, "sentences": list(map(_sentence, sentences))}


def _sentence(sentence: Sentence) -> list[Any]:
    writers: dict[Marked, list[str]] = defaultdict(list)
    for name, output in sentence.outputs.items():
        writers[output].append(name)
    outputs = [[*_marked(output), writers[output]] for output in sorted(writers, key=_faults)]
    return [sentence.source, list(map(_marked, sentence.references)), outputs]


def _faults(output: Marked) -> int:
    return sum(mark.outcome != "tp" for mark in output.marks)


def _marked(marked: Marked) -> list[Any]:
    return [marked.text, [[m.start, m.end, m.text, m.type, m.outcome] for m in marked.marks]]
