"""Refusing token files that GIZA++ or Moses would cut, misread or die on, often in silence."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from tensaku.errors import TensakuError, input_error
from tensaku.store.files import read_lines
from tensaku.text.escape import escape

LONGEST_SENTENCE = 100
_LARGEST_RATIO = 9
_STRAY_SPACE = re.compile(r"^ | $|  |[^\S ]|\0")


def check_pairs(source: Path, target: Path) -> int:
    """The number of pairs, if GIZA++ will take each of them whole."""
    count = 0
    for count, lines in enumerate(parallel_lines(source, target), 1):
        lengths = []
        for path, line in zip((source, target), lines, strict=True):
            lengths.append(len(tokens(line, path, count)))
            if lengths[-1] > LONGEST_SENTENCE:
                cause = f"{lengths[-1]} tokens; GIZA++ takes at most {LONGEST_SENTENCE}"
                raise input_error(path, count, cause)
        if max(lengths) > _LARGEST_RATIO * min(lengths):
            cause = f"{lengths[0]} tokens against {lengths[1]} in {target}"
            raise input_error(source, count, f"{cause}; GIZA++ takes a ratio of {_LARGEST_RATIO}")
    return count


def parallel_lines(first: Path, second: Path) -> Iterator[tuple[str, str]]:
    """The lines of two files side by side; there is at least one pair."""
    for path in (first, second):
        if not path.is_file():
            raise input_error(path, None, "no such file")
        if not path.stat().st_size:
            raise input_error(path, None, "no sentences")
    for left, right in zip_longest(read_lines(first), read_lines(second)):
        if left is None or right is None:
            counts = [sum(1 for _ in read_lines(path)) for path in (first, second)]
            raise TensakuError(f"{first} has {counts[0]:,} lines, but {second} has {counts[1]:,}")
        yield left, right


def tokens(sentence: str, path: Path, number: int) -> list[str]:
    """Split a sentence from line `number` of `path` as the toolkits will."""
    if not sentence:
        raise input_error(path, number, "an empty sentence")
    if _STRAY_SPACE.search(sentence):
        raise input_error(path, number, "tokens must be separated by single ASCII spaces")
    words = sentence.split(" ")
    if escape(sentence) != sentence:
        reserved = next(word for word in words if escape(word) != word)
        raise input_error(path, number, f"'{reserved}' holds a mark that Moses reserves, unescaped")
    return words
