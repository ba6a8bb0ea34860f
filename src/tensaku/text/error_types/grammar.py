"""What part a word plays, in coarser terms than UniDic's."""

import itertools
from collections.abc import Iterable, Sequence

from tensaku.text.morphemes import Word

# Known by their spelling, since the analysis of a sentence with an error cannot be trusted.
PARTICLES = frozenset(
    [
        "が",
        "を",
        "に",
        "へ",
        "で",
        "と",
        "の",
        "は",
        "も",
        "や",
        "か",
        "から",
        "まで",
        "より",
        "ほど",
        "だけ",
        "しか",
        "までに",
        "には",
        "では",
        "とは",
        "へは",
        "にも",
        "でも",
        "とも",
        "への",
        "での",
        "との",
        "からの",
    ]
)
_ASPECTS = frozenset(["居る", "有る", "置く", "仕舞う", "てる", "ちゃう", "とく"])
_LINKS = frozenset(["て", "で", "たり", "だり"])


def spell(words: Iterable[Word]) -> str:
    return "".join(word.surface for word in words)


def is_punctuation(word: Word) -> bool:
    return word.pos == "補助記号" and not any(char.isalnum() for char in word.surface)


def is_particle(word: Word) -> bool:
    return word.pos == "助詞"


def is_te(word: Word) -> bool:
    return word.subpos == "接続助詞" and word.surface in ("て", "で")


def is_past(word: Word) -> bool:
    return word.pos == "助動詞" and word.lemma == "た" and not word.form.startswith("仮定形")


def is_copula(word: Word) -> bool:
    return word.pos == "助動詞" and word.lemma in ("だ", "です")


def is_polite(word: Word) -> bool:
    return word.pos == "助動詞" and word.lemma in ("ます", "です")


def is_negative(word: Word) -> bool:
    return word.lemma in ("ない", "無い", "ず")


def is_adjective(word: Word) -> bool:
    """Either kind, with the nouns that also take な."""
    return word.pos in ("形容詞", "形状詞") or "形状詞" in word.usage + word.subpos


def inflects(word: Word) -> bool:
    return word.pos in ("動詞", "形容詞", "助動詞") or word.subpos in ("形容詞的", "動詞的")


def is_content(word: Word) -> bool:
    return word.pos not in ("助詞", "助動詞", "補助記号") and word.subpos != "助動詞語幹"


def continues(previous: Word, word: Word) -> bool:
    """Whether `word` belongs to the same predicate as the word before it, as in 書い|て|い|ます."""
    if is_punctuation(previous):
        return False
    if word.pos == "助動詞" or is_te(word):
        return True
    if word.lemma == "無い":
        return inflects(previous) or previous.surface in ("は", "じゃ")
    if word.lemma == "有る" and (previous.pos == "形容詞" or is_copula(previous)):
        return True
    if word.surface == "は":
        return previous.surface == "で" and is_copula(previous)
    return is_te(previous) and word.lemma in _ASPECTS


def aspects(predicate: Sequence[Word]) -> list[str]:
    """The subsidiary verbs of aspect: the いる of ている, the しまう of てしまう."""
    return [
        word.lemma
        for previous, word in itertools.pairwise(predicate)
        if word.lemma in _ASPECTS and (previous.surface in _LINKS or word.pos == "助動詞")
    ]
