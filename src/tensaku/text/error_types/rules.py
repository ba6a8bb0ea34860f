"""The order in which the rules are tried, and those for the choice and order of words."""

from collections.abc import Callable, Sequence

from tensaku.text.error_types import clauses, notation, predicates
from tensaku.text.error_types.changes import Change, Side
from tensaku.text.error_types.grammar import (
    PARTICLE,
    heads,
    inflects,
    is_adjective,
    is_content,
    is_particle,
    is_te,
)
from tensaku.text.morphemes import Word

_FARTHEST_MOVE = 4  # in changes
_LIGHT_WORDS = frozenset(["為る", "居る", "有る", "成る", "無い", "御"])
_DEMONSTRATIVE_STARTS = ("こ", "そ", "あ", "ど")
_DEMONSTRATIVE_ENDS = frozenset(["れ", "の", "こ", "そこ", "ちら", "っち", "んな", "う", "あ"])
_BY_PART_OF_SPEECH = {
    "動詞": "verb",
    "名詞": "noun",
    "代名詞": "noun",
    "接尾辞": "noun",
    "形容詞": "adjective",
    "形状詞": "adjective",
    "副詞": "adverb",
    "接続詞": "conjunction",
    "連体詞": "adnominal",
}


def name_changes(changes: Sequence[Change]) -> list[str]:
    """The type of each change in one text."""
    return [
        "word-order" if _is_move(changes, at) else _name(change)
        for at, change in enumerate(changes)
    ]


def _name(change: Change) -> str:
    return next((name for rule in _RULES if (name := rule(change))), "other")


def _is_move(changes: Sequence[Change], at: int) -> bool:
    """The words that one change takes away are put back, by itself or by a change nearby."""
    change = changes[at]
    old, new = ([word.surface for word in side.words] for side in (change.old, change.new))
    if old != new and sorted(old) == sorted(new) and _content(change.old):
        return True
    nearby = [*changes[max(0, at - _FARTHEST_MOVE) : at], *changes[at + 1 :][:_FARTHEST_MOVE]]
    return any(
        _moves(change, other) or _moves(other, change)
        for other in nearby
        if other.sentence == change.sentence
    )


def _moves(origin: Change, destination: Change) -> bool:
    taken = _content(origin.old) - _content(origin.new)
    put = _content(destination.new) - _content(destination.old)
    return bool(taken) and bool(put) and (taken <= put or put <= taken)


def _content(side: Side) -> set[str]:
    return {w.lemma for w in side.words if is_content(w) and w.lemma not in _LIGHT_WORDS}


def _particle(change: Change) -> str | None:
    old, new = change.old, change.new
    if not old.text or new.text in ("", "て"):
        return None
    both = all(
        PARTICLE.fullmatch(side.text) or all(map(is_particle, side.words)) for side in (old, new)
    )
    return "particle" if both else None


def _whole_words(change: Change) -> str | None:
    """One side has all the other's words, and more. Endings adapt to what follows them."""
    old, new = (
        {word.lemma for word in side.words if word.pos != "助動詞" and not is_te(word)}
        for side in (change.old, change.new)
    )
    if not change.old.text or (old and old < new):
        return "omitted-word"
    return "redundant-word" if not change.new.text or (new and new < old) else None


def _bare_particle(change: Change) -> str | None:
    old, new = change.old.text, change.new.text
    return _whole_words(change) if not (old and new) and PARTICLE.fullmatch(old + new) else None


def _demonstrative(change: Change) -> str | None:
    both = all(any(map(_is_demonstrative, side.words)) for side in (change.old, change.new))
    return "demonstrative" if both else None


def _word_choice(change: Change) -> str | None:
    """Named after the last word that the correction brings in, since phrases end in their head."""
    old, new = change.old.words, change.new.words
    kept = {word.lemma for word in old}
    brought = [w for w in heads(new) if w.pos != "接頭辞" and w.lemma not in kept]
    if brought:
        describes = is_adjective(brought[-1]) and any(map(is_adjective, old))
        return "adjective" if describes else _BY_PART_OF_SPEECH.get(brought[-1].pos)
    if len(old) == len(new) == 1 and old[0].lemma == new[0].lemma:
        return "conjugation" if inflects(new[0]) else "typo"
    if any(word.pos == "動詞" for word in [*old, *new]):
        return "verb"
    if any(map(inflects, new)):
        return "auxiliary"
    return "particle" if any(map(is_particle, new)) else None


def _is_demonstrative(word: Word) -> bool:
    text = word.surface
    is_kosoado = text.startswith(_DEMONSTRATIVE_STARTS) and text[1:] in _DEMONSTRATIVE_ENDS
    return is_kosoado and not inflects(word)


_RULES: Sequence[Callable[[Change], str | None]] = (
    notation.punctuation,
    notation.same_reading,
    notation.abbreviation,
    notation.transliteration,
    predicates.euphony,
    notation.voicing,
    predicates.linking_form,
    clauses.connection,
    _particle,
    _bare_particle,
    predicates.inflection,
    _demonstrative,
    predicates.stray_ending,
    notation.stray_kana,
    notation.length,
    notation.slip,
    notation.misreading,
    _whole_words,
    _word_choice,
)
