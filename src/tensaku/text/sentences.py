"""Finding the sentences of a line, and the stretches that are not prose."""

import re
from collections.abc import Iterator

# An address ends at the first character that is not printable ASCII, unless that opens a part of
# it, as in /wiki/日本語: it then runs to a space or to Japanese punctuation. The bounds keep the
# search linear in a long run of letters.
ADDRESS = re.compile(
    r"(?:https?://|www\.)[!-~]+(?:(?<=[/=#_])[^\s\u3000、。，．！？「」『』（）]+)?"
    r"|(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+",
    re.ASCII,
)
LETTERS = "ぁ-ゖァ-ヺ々㐀-䶿一-鿿豈-\ufaffｦ-ﾝ\U00020000-\U0003ffff"
JAPANESE = re.compile(f"[{LETTERS}]")

_OPENERS, _CLOSERS = "「『（(【“｢", "」』）)】”｣"
_BRACKET = re.compile(f"[{_OPENERS}{_CLOSERS}]")
# A dot ends a sentence only after Japanese, which leaves 3.14 and Mr. Smith whole.
_END = re.compile(rf"(?:[。｡！？!?]|(?<=[{LETTERS}ー])[.．])[。｡！？!?.．]*|[\t\r\n]+")
# Brackets further apart than this hold prose of their own, or are not a pair.
_LONGEST_QUOTATION = 100


def sentence_spans(line: str) -> Iterator[tuple[int, int]]:
    """The (start, end) of each sentence; together they cover the line.

    A stop inside a short quotation, as in 「はい。」と言った。, ends nothing.
    """
    masked = ADDRESS.sub(lambda address: "x" * len(address[0]), line)
    quoted = _quoted(masked)
    start = 0
    for stop in _END.finditer(masked):
        if not quoted[stop.start()]:
            yield start, stop.end()
            start = stop.end()
    if start < len(line):
        yield start, len(line)


def _quoted(line: str) -> bytearray:
    """A flag for each character that lies between a pair of brackets."""
    flags = bytearray(len(line))
    opened: list[int] = []
    for bracket in _BRACKET.finditer(line):
        if bracket[0] in _OPENERS:
            opened.append(bracket.start())
        elif opened and (length := bracket.start() - opened.pop()) <= _LONGEST_QUOTATION:
            flags[bracket.start() - length : bracket.start()] = b"\1" * length
    return flags
