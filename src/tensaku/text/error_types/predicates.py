"""Rules for changes to the form of a verb, an adjective or the copula."""

import re
from collections.abc import Callable, Sequence

from rapidfuzz.distance import Prefix

from tensaku.text.error_types import grammar
from tensaku.text.error_types.changes import Change, Side
from tensaku.text.error_types.grammar import inflects, is_content, is_te, spell
from tensaku.text.morphemes import Word

_TE_OR_TA = re.compile("[いきぎしちにびみりっん]{0,2}([てでただ])")
_UNVOICED = str.maketrans("でだ", "てた")
_CLAUSE_LINK = re.compile("(から|ので|のに|けど|けれど|ながら|たら|だら|なら|たり|だり|ば)$")
_VOICES = frozenset(["れる", "られる", "せる", "させる"])
_MOODS = frozenset(["たい", "たがる", "そう", "様", "らしい", "みたい", "べし"])
_MANNER = frozenset(["な", "に", "の", "く", "い"])


def euphony(change: Change) -> str | None:
    """The sound between a verb's root and its て or た, which stays a て or a た."""
    verb = _last_verb_before_te(change.new)
    if verb is None:
        return None
    old, new = spell(change.old.predicate), spell(change.new.predicate)
    root = (
        verb.surface[:-1]
        if "音便" in verb.form or verb.surface[1:].endswith("し")
        else verb.surface
    )
    at = new.find(verb.surface) + len(root)
    if old[:at] != new[:at]:
        return None
    wrong = _TE_OR_TA.match(_from_predicate(change.old)[at:])
    right = _TE_OR_TA.match(_from_predicate(change.new)[at:])
    if not wrong or not right or wrong[0] == right[0] or _is_other_verb(change):
        return None
    return "euphony" if wrong[1].translate(_UNVOICED) == right[1].translate(_UNVOICED) else None


def linking_form(change: Change) -> str | None:
    """The な or に that joins an adjective to the next word, missing, extra or mistaken."""
    old, new, previous = change.old.text, change.new.text, change.new.previous
    if previous is None or not {old, new} <= _MANNER | {""}:
        return None
    if "な" in (old, new) or "く" in (old, new):
        return "conjugation"
    return "conjugation" if grammar.is_adjective(previous) and {old, new} - {"の", ""} else None


def connection(change: Change) -> str | None:
    """Another way of joining two clauses."""
    old, new = _link(change.old), _link(change.new)
    if old == new or not (change.new.rest and change.old.rest):
        return None
    if not same_head(change) and any(map(is_content, change.new.words)):
        return None
    if new == "て" and not old:
        return "connection" if _stands_alone(change) else None
    return "connection" if new or change.new.rest[0].surface == "、" or old != "て" else None


def inflection(change: Change) -> str | None:
    """The same verb, adjective or noun with other endings: named by what the endings change."""
    if not same_head(change):
        return None
    old, new = change.old.predicate, change.new.predicate

    def differs(test: Callable[[Word], bool]) -> bool:
        return any(map(test, old)) != any(map(test, new))

    if grammar.aspects(old) != grammar.aspects(new):
        return "aspect"
    if differs(lambda word: word.lemma in _VOICES) or _polarity_differs(change):
        return "auxiliary"
    if _is_extra_copula(change):
        return None
    if _moods(old) != _moods(new):
        return "auxiliary"
    if differs(grammar.is_past) and not _te_differs(change):
        return "tense"
    if differs(grammar.is_polite) and _is_register(change):
        return "style"
    return "conjugation"


def same_head(change: Change) -> bool:
    """Whether only the endings of one predicate differ."""
    old, new = change.old, change.new
    heads = [word for word in _heads(new.predicate) if word in new.words]
    if not heads:
        touched = [*old.words, *new.words]
        in_predicate = len(new.predicate) > len(new.words) or _after_predicate(change)
        loses_word = any(w in old.words and len(w.surface) > 1 for w in _heads(old.predicate))
        return in_predicate and not loses_word and any(map(_is_ending, touched))
    head = heads[0]
    if len(heads) > 1 or not (inflects(head) or grammar.is_adjective(head)) or not old.words:
        return False
    if _is_other_verb(change):
        return False
    if any(word.lemma == head.lemma for word in old.words):
        return True
    return Prefix.similarity(old.text, new.text) >= max(1, len(_root(head)))


def _heads(predicate: Sequence[Word]) -> list[Word]:
    return [
        word
        for at, word in enumerate(predicate)
        if is_content(word) and not (at and grammar.continues(predicate[at - 1], word))
    ]


def _root(word: Word) -> str:
    """The part of a word that no inflection changes, less the vowel of an ichidan verb."""
    root = word.base[:-1] if inflects(word) or word.base.endswith("い") else word.base
    return root[:-1] if word.pos == "動詞" and len(root) > 1 and word.base[-1] == "る" else root


def _is_ending(word: Word) -> bool:
    return inflects(word) or is_te(word) or word.subpos == "助動詞語幹"


def _after_predicate(change: Change) -> bool:
    return (
        not change.new.words and change.new.previous is not None and inflects(change.new.previous)
    )


def _is_other_verb(change: Change) -> bool:
    """Both sides hold a well-formed verb, and not the same one: 始めた and 始まった."""
    old, new = (
        next((word for word in _heads(side.predicate) if word.pos == "動詞"), None)
        for side in (change.old, change.new)
    )
    if old is None or new is None or old.base == new.base or old not in change.old.words:
        return False
    if old.lemma == new.lemma:
        return old.base[-1] != new.base[-1] or len(old.base) != len(new.base)
    return old.base[0] != new.base[0] or (len(old.base) > 1 and not "ぁ" <= old.base[0] <= "ん")


def _last_verb_before_te(side: Side) -> Word | None:
    for verb, after in zip(side.predicate, side.predicate[1:], strict=False):
        if verb.pos == "動詞" and after.surface[0] in "てでただ" and after.lemma != "たい":
            return verb
    return None


def _from_predicate(side: Side) -> str:
    return spell([*side.predicate, *side.rest])


def _link(side: Side) -> str:
    """The word that ends the predicate and joins it to another clause, if any."""
    if not side.predicate:
        return ""
    text, last = spell(side.predicate), side.predicate[-1]
    after_clause = len(side.predicate) > 1 or (side.previous and inflects(side.previous))
    if (match := _CLAUSE_LINK.search(text)) and after_clause:
        return match[1].replace("だ", "た")
    if text.endswith("ないで"):
        return "" if side.rest and side.rest[0].subpos == "非自立可能" else "ないで"
    if is_te(last) or (last.surface == "で" and grammar.is_copula(last)):
        subsidiary = side.rest and (
            side.rest[0].subpos == "非自立可能" and side.rest[0].lemma in _AFTER_TE
        )
        return "" if subsidiary or (side.rest and grammar.is_particle(side.rest[0])) else "て"
    return last.surface if last.subpos == "接続助詞" else ""


_AFTER_TE = frozenset(["下さる", "見る", "呉れる", "貰う", "上げる", "頂く", "欲しい", "有る"])


def _stands_alone(change: Change) -> bool:
    """The source's clause is well formed, and has no attempt at a て form."""
    return not spell(change.old.predicate).endswith(("て", "で"))


def _te_differs(change: Change) -> bool:
    return any(map(is_te, change.old.predicate)) != any(map(is_te, change.new.predicate))


def _polarity_differs(change: Change) -> bool:
    old, new = (
        bool(re.search("な[いかくけ]|ません", _from_predicate(side)))
        for side in (change.old, change.new)
    )
    return old != new


def _moods(predicate: Sequence[Word]) -> set[str]:
    return {word.lemma for word in predicate if word.lemma in _MOODS} | {
        "う" for word in predicate if word.form == "意志推量形" and word.surface.endswith("う")
    }


def _is_extra_copula(change: Change) -> bool:
    """A whole だ or です, present on one side only, where it is not a matter of politeness."""
    old, new = change.old.text, change.new.text
    if old and new:
        return False
    return old + new in ("だ", "です", "ます", "んです", "のです") and not (
        old + new == "です" and _is_register(change)
    )


def _is_register(change: Change) -> bool:
    """One side is polite and the other plain at the end of the sentence, where both could stand."""
    old, new = change.old, change.new
    ends = all(grammar.is_punctuation(word) or word.subpos == "終助詞" for word in new.rest)
    return ends and any(map(grammar.is_polite, old.predicate)) != any(
        map(grammar.is_polite, new.predicate)
    )
