"""The texts that a caller hands to a model."""

from collections.abc import Iterable


def as_texts(sentences: Iterable[str], method: str) -> list[str]:
    if isinstance(sentences, str):
        raise TypeError(f"{method} takes a list of texts; for one, write {method}([text])")
    lines = list(sentences)
    for at, line in enumerate(lines):
        if not isinstance(line, str):
            raise TypeError(f"{method} takes texts, but item {at} is {line!r}")
    return list(map(str, lines))  # mojimoji refuses subclasses, such as NumPy's
