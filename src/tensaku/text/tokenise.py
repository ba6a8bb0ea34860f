"""Words and characters, and the three ways to pair them."""

from dataclasses import dataclass
from typing import Literal, cast

from tensaku.text.dictionary import DEFAULT_DICTIONARY, tagger
from tensaku.text.escape import escape, unescape
from tensaku.text.normalise import BLANKS, normalise, squeeze

Unit = Literal["word", "char"]
Tokenization = Literal["word-word", "char-char", "char-word"]

# MeCab's time is quadratic in a run of one kind of character, and it fails on very long input.
_LONGEST_RUN = 2000


def units(tokenization: Tokenization) -> tuple[Unit, Unit]:
    """The unit of the source, and that of the correction."""
    source, target = tokenization.split("-")
    return cast(Unit, source), cast(Unit, target)


@dataclass(frozen=True)
class Tokeniser:
    """Cuts text as typed into normalised tokens. Safe to use from several threads."""

    unit: Unit
    dictionary: str = DEFAULT_DICTIONARY

    def tokens(self, text: str) -> list[str]:
        """Tokens that, joined, give `squeeze(normalise(text))`."""
        text = normalise(text)
        if self.unit == "char":
            return list(squeeze(text))
        text = BLANKS.sub(" ", text)
        tag = tagger(self.dictionary)
        return [
            node.surface
            for start in range(0, len(text), _LONGEST_RUN)
            for node in tag(text[start : start + _LONGEST_RUN])
        ]

    def line(self, text: str) -> str:
        """Escaped tokens with a space between them, as every toolkit's file holds them."""
        return escape(" ".join(self.tokens(text)))


def detokenise(line: str) -> str:
    """From escaped tokens to a plain sentence: normalised, and without blanks."""
    return unescape(line.replace(" ", ""))
