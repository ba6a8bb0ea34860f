"""The rule for changes to how one clause is joined to the next."""

import re

from tensaku.text.error_types import grammar
from tensaku.text.error_types.changes import Change, Side
from tensaku.text.error_types.grammar import inflects, spell
from tensaku.text.error_types.predicates import keeps_head

_LINK = re.compile(
    "(から|ので|のに|けど|けれども?|ながら|[ただ][らり]|なら|ために?|ないで|[てで]も|[ばがしとてで])$"
)
_SAME_LINK = {"だら": "たら", "だり": "たり", "で": "て", "でも": "ても"}
_AFTER_TE = frozenset(
    [
        "下さる",
        "見る",
        "呉れる",
        "貰う",
        "上げる",
        "遣る",
        "頂く",
        "欲しい",
        "有る",
        "良い",
        "来る",
        "行く",
        "御座る",
    ]
)


def connection(change: Change) -> str | None:
    """The link between two clauses is changed, added or removed."""
    old, new = _link(change.old), _link(change.new)
    if old == new or not _is_clause(change.new):
        return None
    touches_head = any(word in change.new.words for word in grammar.heads(change.new.predicate))
    if touches_head and not change.new.text.startswith("ため") and not keeps_head(change):
        return None
    if new:
        return "connection" if _joins_clauses(change.new, new) else None
    if old in ("が", "と", "て", "し"):
        return "connection" if _has_pause(change.old) or _has_pause(change.new) else None
    return "connection"


def _link(side: Side) -> str:
    """The word that ends the predicate and joins it to another clause, if any."""
    match = _LINK.search(spell(side.predicate))
    if not match:
        return ""
    last = side.predicate[-1]
    if grammar.is_content(last) and (inflects(last) or match[1] in "がしと"):
        return ""
    return _SAME_LINK.get(match[1], match[1])


def _is_clause(side: Side) -> bool:
    words = [*side.predicate[:-1], *([side.previous] if side.previous else [])]
    return any(grammar.is_ending(word) or word.pos == "形状詞" for word in [*words, *side.words])


def _joins_clauses(side: Side, link: str) -> bool:
    """Not so the て of てください and てもいい, or the と of と思う."""
    if link == "と":
        return side.predicate[-1].subpos == "接続助詞"
    if link in ("て", "ないで", "ても"):
        after = side.rest[0] if side.rest else None
        return after is not None and not (grammar.is_particle(after) or after.lemma in _AFTER_TE)
    return link != "が" or side.predicate[-1].subpos == "接続助詞"


def _has_pause(side: Side) -> bool:
    return (side.marks + spell(side.rest)).startswith(("、", ","))
