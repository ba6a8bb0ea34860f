"""Models write narrowed text. This gives what they insert the width that the writer would use."""

from collections import Counter

import mojimoji

from tensaku.text.sentences import ADDRESS

_NARROW = "".join(map(chr, range(ord("!"), ord("~") + 1)))
_WIDE = dict(zip(_NARROW, mojimoji.han_to_zen(_NARROW), strict=True))


def _kind(char: str) -> str:
    return "digit" if char.isdigit() else "letter" if char.isalpha() else "mark"


class Habits:
    """The widths used in one line, by character and by kind of character."""

    def __init__(self, line: str) -> None:
        typed = Counter(ADDRESS.sub("", line))
        # Positive where the writer prefers full width.
        self._lean: Counter[str] = Counter()
        for narrow, wide in _WIDE.items():
            self._lean[narrow] = typed[wide] - typed[narrow]
            self._lean[_kind(narrow)] += self._lean[narrow]

    def widen(self, text: str, before: str, after: str) -> str:
        """`text` as the writer would type it between the characters `before` and `after`."""
        context = f"{before or ' '}{text}{after or ' '}"
        return "".join(
            _WIDE[char] if char in _WIDE and self._is_wide(*context[at : at + 3]) else char
            for at, char in enumerate(text)
        )

    def _is_wide(self, before: str, char: str, after: str) -> bool:
        kind = _kind(char)
        if kind != "mark":
            return self._lean[kind] > 0
        # The comma of 1,000 and the apostrophe of it's go with their neighbours.
        if _kind(before) != "mark" and (before + after).isascii() and after.isalnum():
            return self._lean[_kind(before)] > 0
        return (self._lean[char] or self._lean[kind]) >= 0
