"""Rules for changes that keep the word and mend how it is written."""

import re
import unicodedata

from rapidfuzz.distance import OSA, Postfix, Prefix

from tensaku.text.error_types.changes import Change, Side
from tensaku.text.error_types.grammar import KANJI, PARTICLE, inflects, is_content

_KATAKANA = re.compile("[ァ-ヺ]")
_LATIN = re.compile("[A-Za-z]+")
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
# Drops voicing marks from decomposed kana, and enlarges small kana.
_TO_PLAIN = str.maketrans("ァィゥェォャュョ", "アイウエオヤユヨ", "\u3099\u309a")
_TO_SHORT = str.maketrans("ワ", "ハ", "ッウーン")
_SOUNDS_LIKE = {("わ", "は"), ("お", "を"), ("え", "へ")}
_CONTRACTIONS = {
    "てる": "ている", "でる": "でいる", "てた": "ていた", "でた": "でいた", "てま": "ていま",
    "でま": "でいま", "てな": "ていな", "でな": "でいな", "とく": "ておく", "とい": "ておい",
    "とき": "ておき", "ちゃう": "てしまう", "ちゃっ": "てしまっ", "ちゃい": "てしまい",
    "なきゃ": "なければ", "なくちゃ": "なくては", "やっぱ": "やはり", "けど": "けれど",
}  # fmt: skip


def punctuation(change: Change) -> str | None:
    old, new = change.old, change.new
    return "punctuation" if old.text == new.text and old.marks != new.marks else None


def same_reading(change: Change) -> str | None:
    """Another script or width is orthography; other kanji are a slip of the input method."""
    old, new = change.old, change.new
    if _katakana(old.text) == _katakana(new.text):
        return "orthography"
    if (old.text, new.text) in _SOUNDS_LIKE:
        return "typo"
    if not old.words or not _readings(old) & _readings(new):
        return None
    old_kanji, new_kanji = set(KANJI.findall(old.text)), set(KANJI.findall(new.text))
    if old_kanji - new_kanji and new_kanji - old_kanji:
        return "typo"
    return "orthography" if old_kanji or new_kanji else None


def abbreviation(change: Change) -> str | None:
    old, new = (side.text + side.following[0].surface if side.following else side.text
                for side in (change.old, change.new))  # fmt: skip
    stem = change.new.previous.surface if change.new.previous else ""
    for short, full in _CONTRACTIONS.items():
        if short in stem + old and (stem + old).replace(short, full) == stem + new:
            return "abbreviation"
    return "abbreviation" if _is_clipped(change.old, change.new) else None


def transliteration(change: Change) -> str | None:
    old, new = change.old.text, change.new.text
    if not _KATAKANA.search(new):
        return None
    if _LATIN.fullmatch(old):
        return "transliteration"
    left, right = Prefix.similarity(old, new), Postfix.similarity(old, new)
    differing = old[left : len(old) - right] + new[left : len(new) - right]
    in_katakana = re.fullmatch("[ァ-ー一-]*", differing) or _KATAKANA.search(differing)
    close = OSA.normalized_similarity(_plain(old), _plain(new)) >= 0.4
    return "transliteration" if in_katakana and close else None


def voicing(change: Change) -> str | None:
    """A voicing mark or the size of a kana, which is a slip in a word of any kind."""
    old, new = change.old.text, change.new.text
    return "typo" if _plain(old) == _plain(new) and new not in ("て", "で") else None


def length(change: Change) -> str | None:
    """Long vowels, doubled consonants and ん, missing or extra: がこ for がっこう."""
    old, new = (_plain(side.text).translate(_TO_SHORT) for side in (change.old, change.new))
    return (
        "typo" if len(old) > 1 and old == new and not any(map(inflects, change.new.words)) else None
    )


def slip(change: Change) -> str | None:
    """One kana wrong, missing or extra, which leaves something that is not a word like it."""
    old, new = change.old, change.new
    if not old.text or not new.text or OSA.distance(old.text, new.text) > 1:
        return None
    if set(KANJI.findall(old.text)) != set(KANJI.findall(new.text)):
        return None
    if len(old.words) == len(new.words) == 1 and old.words[0].known:
        one, other = old.words[0], new.words[0]
        rivals = one.pos == other.pos and one.lemma != other.lemma and one.pos != "名詞"
        if rivals or (one.pos, other.pos) == ("形容詞", "名詞") or "代名詞" in (one.pos, other.pos):
            return None
    return "typo"


def misreading(change: Change) -> str | None:
    """Kana that miss the reading of the correction's kanji by one: としょうかん for 図書館."""
    old, new = change.old, change.new
    if len(old.text) < 3 or KANJI.search(old.text) or not KANJI.search(new.text):
        return None
    close = any(OSA.distance(_katakana(old.text), reading) <= 1 for reading in _readings(new))
    return "typo" if close else None


def stray_kana(change: Change) -> str | None:
    old = change.old
    lone = len(old.text) == 1 and "ぁ" <= old.text <= "ー" and not change.new.text
    is_word = PARTICLE.fullmatch(old.text) or old.text in "だねよおごん"
    return "typo" if lone and not is_word else None


def _is_clipped(old: Side, new: Side) -> bool:
    """A noun that is the start or the end of a longer one: スマホ, バイト."""
    if len(old.words) != 1 or not old.words[0].known or len(new.text) < len(old.text) + 2:
        return False
    nouns = all(is_content(word) and not inflects(word) for word in [*old.words, *new.words])
    shared = max(Prefix.similarity(old.text, new.text), Postfix.similarity(old.text, new.text))
    return nouns and shared >= 2 and bool(_KATAKANA.match(old.text))


def _katakana(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_TO_KATAKANA)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFD", _katakana(text)).translate(_TO_PLAIN)


def _readings(side: Side) -> set[str]:
    return {_katakana(side.text), _katakana("".join(word.reading for word in side.words))}
