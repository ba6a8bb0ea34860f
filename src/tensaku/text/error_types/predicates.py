"""Rules for changes to the form of a verb, an adjective or the copula."""

import re
from itertools import pairwise

from rapidfuzz.distance import OSA, Prefix

from tensaku.text.error_types import grammar
from tensaku.text.error_types.changes import Change
from tensaku.text.error_types.endings import Meaning, meaning
from tensaku.text.error_types.grammar import KANJI, heads, inflects, is_well_formed, root
from tensaku.text.morphemes import Word

_TE_OR_TA = re.compile("[いきぎしちにびみりっん]{0,2}([てでただ])(?![いくす]$)")
_UNVOICED = str.maketrans("でだ", "てた")
_TO_I_ROW = str.maketrans("うくぐすつぬぶむる", "いきぎしちにびみり")
_TO_TE = str.maketrans("ただ", "てで")
_SUBSIDIARIES = ("い", "あ", "お", "しま")
_LINKING = frozenset(["な", "に", "の", "く", "い", "で", "だ", ""])
_COPULAS = frozenset(["だ", "です", "でした", "じゃ", "では", "ます", "んです", "のです"])
_SHORT_WORDS = frozenset(["こと", "する", "し", "あり", "ある", "いる"])
_IRREGULAR_ROOTS = {"為る": "すしさせ", "来る": "来くきこ", "良い": "良いよ"}


def euphony(change: Change) -> str | None:
    """The sound between a verb's root and its て or た, which stays a て or a た."""
    old, new = _spellings(change)
    at = 0
    for word in change.new.predicate:
        if word.pos == "動詞" and word.form.startswith("連用形"):
            changes_sound = "音便" in word.form or word.base.endswith("す")
            end = at + len(word.surface) - changes_sound
            wrong, right = _TE_OR_TA.match(old, end), _TE_OR_TA.match(new, end)
            if old[:end] == new[:end] and wrong and right and wrong[0] != right[0]:
                same_ending = wrong[1].translate(_UNVOICED) == right[1].translate(_UNVOICED)
                return "euphony" if same_ending and not _is_other_word(change) else None
        at += len(word.surface)
    return None


def linking_form(change: Change) -> str | None:
    """The な or に that joins an adjective to the next word, missing, extra or mistaken."""
    texts, previous = {change.old.text, change.new.text}, change.new.previous
    if previous is None or not texts <= _LINKING:
        return None
    if "な" in texts or ("く" in texts and grammar.is_adjective(previous)):
        return "conjugation"
    adverbial = previous.pos == "形状詞" and texts & {"に", "い"}
    return "conjugation" if adverbial else None


def inflection(change: Change) -> str | None:
    """The same verb, adjective or noun with other endings: named by what the endings change."""
    if not keeps_head(change):
        return None
    if _adds_nominaliser(change):
        return None
    if change.old.text.translate(_TO_TE) == change.new.text:  # 聞いたいます
        return "conjugation"
    old, new = _meanings(change)
    if old.aspects != new.aspects and not _mends_te(change):
        return "aspect"
    if old.auxiliaries != new.auxiliaries:
        return "auxiliary"
    if _mends_te(change):
        return "conjugation"
    if old.past != new.past:
        return "tense"
    restyled = old.polite != new.polite and _was_sound(change)
    if change.old.text + change.new.text in _COPULAS:
        final = not change.new.rest or grammar.is_punctuation(change.new.rest[0])
        return "style" if restyled and final and inflects(change.new.predicate[0]) else None
    return "style" if restyled else "conjugation"


def stray_ending(change: Change) -> str | None:
    """One kana wrong after the root, though the source happens to spell another word: 食ばない."""
    old, new = change.old, change.new
    if not old.text or not new.words or OSA.distance(old.text, new.text) > 1:
        return None
    word = new.words[0]
    if not grammar.is_content(word):
        return "conjugation" if grammar.is_ending(word) else None
    malformed = len(old.words) > 1 or not is_well_formed(old.predicate)
    return "conjugation" if inflects(word) and malformed and _shares_root(change, word) else None


def keeps_head(change: Change) -> bool:
    """Whether only the endings of one predicate differ."""
    old, new = change.old, change.new
    found = heads(new.predicate)
    if len(found) > 1:
        return False
    if found and found[0] in new.words:
        head = found[0]
        is_predicate = inflects(head) or grammar.is_adjective(head)
        return is_predicate and _shares_root(change, head) and not _is_other_word(change)
    if any(word in old.words and _is_substantial(word) for word in heads(old.predicate)):
        return False
    if any(grammar.is_te(a) and b in heads(old.predicate) for a, b in pairwise(old.words)):
        return False
    if not new.words:
        is_ending = old.text == "て" or not all(map(grammar.is_particle, old.words))
        return is_ending and any(map(inflects, new.predicate))
    return any(map(grammar.is_ending, new.words))


def _spellings(change: Change) -> tuple[str, str]:
    """The correction's predicate without this change and with it, the root spelt alike in both."""
    old, new = change.old, change.new
    text = old.text
    if old.words and new.words and old.words[0].lemma == new.words[0].lemma:
        one, other = old.words[0], new.words[0]
        if text.startswith(root(one)) and bool(KANJI.match(text)) != bool(KANJI.match(new.text)):
            text = root(other) + text.removeprefix(root(one))
    return new.before + text + new.after, new.before + new.text + new.after


def _meanings(change: Change) -> tuple[Meaning, Meaning]:
    head = change.new.predicate[0]
    stem = root(head) if grammar.is_content(head) else ""
    old, new = (text[Prefix.similarity(text, stem) :] for text in _spellings(change))
    old_head = change.old.words[0] if head in change.new.words and change.old.words else head
    is_verb = head.pos == "動詞"
    return (
        meaning(old, is_verb, is_verb and grammar.is_potential(old_head)),
        meaning(new, is_verb, grammar.is_potential(head)),
    )


def _shares_root(change: Change, head: Word) -> bool:
    old = change.old
    if not old.words:
        return False
    if any(word.lemma == head.lemma for word in old.words):
        return True
    if head.lemma in _IRREGULAR_ROOTS:
        return old.text[:1] in _IRREGULAR_ROOTS[head.lemma]
    if head.lemma == "無い":
        return old.text.startswith("あ")
    if set(KANJI.findall(old.text)) - set(change.new.text):
        return False
    # Learners also inflect the last vowel of 食べる or きれい.
    return Prefix.similarity(old.text, root(head)) >= max(1, len(root(head)) - 1)


def _is_other_word(change: Change) -> bool:
    """Both sides hold a well-formed verb or adjective, and not the same: 始めた and 始まった."""
    old, new = (heads(side.predicate) for side in (change.old, change.new))
    if len(old) != 1 or not new or old[0] not in change.old.words:
        return False
    one, other = old[0], new[0]
    if one.pos != other.pos or one.lemma == other.lemma or root(one) == root(other):
        return False
    if one.surface == root(other) + other.base[-1].translate(_TO_I_ROW):  # 降り: 降りる, or 降る
        return False
    return is_well_formed(change.old.predicate) and (_starts_in_kanji(one) or len(root(one)) > 1)


def _starts_in_kanji(word: Word) -> bool:
    return not "ぁ" <= word.surface[0] <= "ー"


def _is_substantial(word: Word) -> bool:
    """Not a scrap of a mangled ending that happens to spell a word."""
    return _starts_in_kanji(word) or len(word.surface) > 2 or word.surface in _SHORT_WORDS


def _adds_nominaliser(change: Change) -> bool:
    return change.new.predicate[-1].subpos == "準体助詞" and "の" not in change.old.text


def _mends_te(change: Change) -> bool:
    """Only the て that the next word needs or forbids, which has no tense or aspect."""
    old, new = _spellings(change)
    if old.endswith(("て", "で")) != new.endswith(("て", "で")):
        return True
    return change.new.text.endswith(("て", "で")) and change.new.after.startswith(_SUBSIDIARIES)


def _was_sound(change: Change) -> bool:
    """The source's predicate is a well-formed one, of the same word."""
    old, new = change.old.predicate, change.new.predicate
    same = [word.lemma for word in heads(old)] == [word.lemma for word in heads(new)]
    return same and is_well_formed(old) and any(map(inflects, old))
