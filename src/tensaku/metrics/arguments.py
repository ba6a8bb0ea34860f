"""Checks on the lists that callers pass to be scored."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

from tensaku.errors import TensakuError


class ArgumentError(TensakuError, ValueError):
    """Arguments of the right type that cannot be scored."""


def checked_test_set(sources: Any, references: Any) -> tuple[list[str], list[list[str]]]:
    """The sources, and a list of references for each. A string stands for a list of one."""
    sources, entries = _sentences(sources, "sources"), _items(references, "references")
    if not sources:
        raise ArgumentError("there are no sentences to score")
    lists = [
        _sentences([entry] if isinstance(entry, str) else entry, f"references[{index}]")
        for index, entry in enumerate(entries)
    ]
    if len(lists) != len(sources):
        by_annotator = {len(texts) for texts in lists} == {len(sources)}
        raise ArgumentError(
            f"sources has {len(sources):,} sentences but references has {len(lists):,} entries; "
            "references[i] holds the references of sentence i"
            + ("; for lists by annotator, pass list(zip(*references))" if by_annotator else "")
        )
    if [] in lists:
        raise ArgumentError(
            f"references[{lists.index([])}] is empty; "
            "a sentence that needs no correction has itself as its reference"
        )
    return sources, lists


def checked_hypotheses(hypotheses: Any, count: int, name: str = "hypotheses") -> list[str]:
    hypotheses = _sentences(hypotheses, name)
    if len(hypotheses) != count:
        raise ArgumentError(f"sources has {count:,} sentences but {name} has {len(hypotheses):,}")
    return hypotheses


def _sentences(value: Any, name: str) -> list[str]:
    texts = _items(value, name)
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"{name}[{index}] must be a str, not {type(text).__name__}")
    return list(map(str, texts))  # mojimoji refuses subclasses, such as NumPy's


def _items(value: Any, name: str) -> list[Any]:
    # These iterate too, but not as sentences in order.
    if isinstance(value, str | bytes | Mapping | Set) or not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a list of sentences, not {type(value).__name__}")
    return list(value)
