"""The form of text that models learn: composed (NFC), with full-width ASCII narrowed."""

import re
import unicodedata
from collections.abc import Iterator

import mojimoji

# White space, control codes, zero-width spaces, byte order marks and unpaired surrogates separate
# tokens and are none themselves. MeCab stops at NUL, and toolkits split lines at several others.
BLANK = r"\s\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff"
BLANKS = re.compile(f"[{BLANK}]+")


def normalise(text: str) -> str:
    """Compose, and narrow letters, digits and symbols. Kana and 。、「」 keep their width."""
    narrowed = mojimoji.zen_to_han(unicodedata.normalize("NFC", text), kana=False)
    # Narrowing can make a letter that composes with the mark after it.
    return unicodedata.normalize("NFC", narrowed)


def squeeze(text: str) -> str:
    """The characters that tokens are made of: the text less its blanks."""
    return BLANKS.sub("", text)


def clusters(text: str) -> Iterator[tuple[int, int, str]]:
    """Cut text into the smallest (start, end, normalised text) that normalise independently."""
    start = 0
    for end in range(1, len(text) + 1):
        if end == len(text) or not _attaches(text[start:end], text[end]):
            yield start, end, normalise(text[start:end])
            start = end


def _attaches(cluster: str, char: str) -> bool:
    if unicodedata.category(char).startswith("M"):
        return True
    # Hangul jamo compose without being marks.
    return "\u1160" <= char <= "\u11ff" and not unicodedata.is_normalized(
        "NFC", normalise(cluster)[-1] + char
    )
