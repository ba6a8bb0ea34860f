"""What scores count in: words, characters, or the text's own tokens."""

from collections.abc import Callable, Sequence
from typing import Literal

from tensaku.text.tokenise import Tokeniser

ScoringUnit = Literal["word", "char", "space"]
Tokens = Sequence[str]


def splitter(unit: ScoringUnit, dictionary: str) -> Callable[[str], list[str]]:
    """From a sentence as typed to its tokens. Only `space` leaves them unnormalised."""
    return str.split if unit == "space" else Tokeniser(unit, dictionary).tokens
