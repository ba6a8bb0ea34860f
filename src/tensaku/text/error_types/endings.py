"""What a predicate's endings mean, read from their spelling so that ill-formed ones count too."""

import re
from dataclasses import dataclass

_ASPECTS = {
    "ている": "[てで](?:い(?!い|ただ)|る|ま[すせし])",
    "てある": "(?:て|[んい]で)あ[るりっら]",
    "ておく": "[てで]お[くきいかこ]",
    "てしまう": "[てで]しま[ういっわお]|ちゃ[ういっ]",
}
_AUXILIARIES = {
    "negative": "な[いかくけさ]|せん|ず",
    "desire": "た(?:い|く|かっ)",
    "apparent desire": "たが[るりっら]",
    "volition": "ましょ|(?<!だ)[おこごとのぼもろよ]う",
    "conjecture": "でしょ|だろ",
    "appearance": "そう",
    "likeness": "らし[いくか]|みたい[だでなに]",
    "duty": "べき",
    "passive or potential": "[かがさたなばまらわ]れ",
    "causative": "[かがさたなばらわ]せ|ませ(?!ん)",
}
_PAST = re.compile(
    "(?:た|[んい]だ)(?:です|ます|でしょう|だろう|そう.*|$)|[しっ]た(?![いくかがらり])"
)


@dataclass(frozen=True)
class Meaning:
    aspects: frozenset[str]
    auxiliaries: frozenset[str]
    past: bool
    polite: bool


def meaning(endings: str, is_verb: bool, potential: bool) -> Meaning:
    """`endings` is a predicate less its root. Only after a verb can だ be the past tense."""
    past = _PAST.search(endings if is_verb else endings.replace("だ", ""))
    return Meaning(
        aspects=_found(_ASPECTS, endings),
        auxiliaries=_found(_AUXILIARIES, "られ " * potential + endings),
        past=bool(past),
        polite=bool(re.search("ま[すせし]|で[すし]", endings)),
    )


def _found(patterns: dict[str, str], endings: str) -> frozenset[str]:
    return frozenset(name for name, pattern in patterns.items() if re.search(pattern, endings))
