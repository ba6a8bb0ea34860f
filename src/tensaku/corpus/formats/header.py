"""The header row of a table, which says what its columns hold."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

_SOURCE = re.compile(
    r"(source|src|original|orig|input|incorrect|wrong|error|learner|before)(sentence|text)?s?"
    r"|sentence|text|原文|元の?文|入力文?|誤[用り]?文?|間違(い|った)文?|学習者の?文"
    r"|(訂正|修正|添削)前の?文?"
)
_CORRECTION = re.compile(
    r"((target|trg|tgt|correct(ion|ed)?|cor|ref(erence)?|output|gold|after)(sentence|text)?s?"
    r"|(訂正|修正|添削)(後の?)?[文案例]?|正(用|解|しい)?文?|参照文?|出力文?)\d*[a-z]?"
)


@dataclass(frozen=True)
class Columns:
    """Every column but these holds corrections."""

    source: int = 0
    ignored: frozenset[int] = frozenset()

    def corrections(self, cells: Sequence[str]) -> tuple[str, ...]:
        return tuple(
            cell
            for column, cell in enumerate(cells)
            if column != self.source and column not in self.ignored and cell.strip()
        )


def named_columns(cells: Sequence[str]) -> Columns | None:
    """What a header row says, or None if these cells are no header."""
    titles = [re.sub(r"[\s_#()-]", "", unicodedata.normalize("NFKC", c)).lower() for c in cells]
    sources = [column for column, title in enumerate(titles) if _SOURCE.fullmatch(title)]
    targets = [column for column, title in enumerate(titles) if _CORRECTION.fullmatch(title)]
    if not sources or not targets:
        return None
    others = set(range(len(cells))) - {sources[0], *targets}
    # Untitled columns straight after the last correction's hold further corrections.
    further = targets[-1] + 1
    while further < len(titles) and not titles[further]:
        others.remove(further)
        further += 1
    return Columns(sources[0], frozenset(others))
