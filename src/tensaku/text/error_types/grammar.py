"""What part a word plays, in coarser terms than UniDic's."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from tensaku.text.morphemes import Word

# Known by their spelling, since the analysis of a sentence with an error cannot be trusted.
PARTICLE = re.compile("[がをはものやか]|([にへでと]|から|まで)[はもの]?|までに|より|ほど|だけ|しか")
KANJI = re.compile("[々\u3400-\u9fff\U00020000-\U0003ffff]")
_TO_E_ROW = str.maketrans("うくぐすつぬぶむる", "えけげせてねべめれ")
_SUBSIDIARIES = frozenset(["居る", "有る", "置く", "仕舞う"])


def spell(words: Iterable[Word]) -> str:
    return "".join(word.surface for word in words)


def is_punctuation(word: Word) -> bool:
    return word.pos == "補助記号" and not any(char.isalnum() for char in word.surface)


def is_particle(word: Word) -> bool:
    return word.pos == "助詞"


def is_te(word: Word) -> bool:
    return word.subpos == "接続助詞" and word.surface in ("て", "で")


def is_copula(word: Word) -> bool:
    return word.pos == "助動詞" and word.lemma in ("だ", "です")


def is_adjective(word: Word) -> bool:
    """Either kind, with the nouns that also take な."""
    return word.pos in ("形容詞", "形状詞") or "形状詞" in word.usage + word.subpos


def inflects(word: Word) -> bool:
    return word.pos in ("動詞", "形容詞", "助動詞") or word.subpos in ("形容詞的", "動詞的")


def is_potential(word: Word) -> bool:
    """UniDic gives 書ける the lemma of 書く, and a dictionary form of its own."""
    ending = word.lemma[-1].translate(_TO_E_ROW) + "る"
    return word.pos == "動詞" and word.base.endswith(ending) and not word.lemma.endswith(ending)


def root(word: Word) -> str:
    """The part of a word that no inflection changes."""
    return word.base[:-1] if inflects(word) else word.surface


def is_ending(word: Word) -> bool:
    return inflects(word) or is_te(word) or word.subpos == "助動詞語幹"


def is_content(word: Word) -> bool:
    return word.pos not in ("助詞", "助動詞", "補助記号") and word.subpos != "助動詞語幹"


def continues(previous: Word, word: Word) -> bool:
    """Whether `word` belongs to the same predicate as the word before it, as in 書い|て|い|ます."""
    if is_punctuation(previous):
        return False
    if word.pos == "助動詞" or word.subpos == "助動詞語幹" or is_te(word):
        return True
    if word.lemma == "無い":
        return inflects(previous) or previous.surface in ("は", "じゃ")
    if word.lemma == "有る" and (previous.pos == "形容詞" or is_copula(previous)):
        return True
    if word.surface == "は":
        return previous.surface == "で" and is_copula(previous)
    return is_te(previous) and word.lemma in _SUBSIDIARIES


def heads(words: Sequence[Word]) -> list[Word]:
    """The content words that are no ending of the word before them."""
    return [
        word
        for at, word in enumerate(words)
        if is_content(word) and not (at and continues(words[at - 1], word))
    ]


def is_well_formed(predicate: Sequence[Word]) -> bool:
    """Whether each ending follows the form that it needs: 書きます, but not 書くます."""
    return all(word.known for word in predicate) and all(
        _may_follow(previous, word) for previous, word in pairwise(predicate)
    )


def _may_follow(previous: Word, word: Word) -> bool:
    if is_te(word) or (word.pos == "助動詞" and word.lemma == "た"):
        return previous.form.startswith("連用形") or previous.surface == "ない"
    if word.pos != "助動詞":
        return word.lemma != "無い" or not previous.form.startswith(("終止形", "連体形"))
    if word.lemma in ("ます", "たい"):
        return previous.form == "連用形-一般" and not is_adjective(previous)
    if word.lemma in ("ない", "ず", "れる", "られる", "せる", "させる"):
        return previous.form.startswith("未然形")
    if (
        not is_copula(word)
        or not inflects(previous)
        or word.surface in ("でしょう", "だろう", "なら")
    ):
        return True
    if previous.surface == "ん":
        return word.surface == "でし"
    return (
        word.surface == "です" and previous.pos != "動詞" and previous.lemma not in ("ます", "だ")
    )
