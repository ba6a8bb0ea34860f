"""Sentences as their grammar alone, for a language model that carries over to unseen words."""

from tensaku.text.escape import escape
from tensaku.text.morphemes import Word, analyse

_CLOSED = ("助詞", "助動詞", "補助記号", "連体詞", "接続詞")


def class_line(text: str, dictionary: str) -> str:
    return escape(" ".join([_class(morpheme.word) for morpheme in analyse(text, dictionary)]))


def _class(word: Word) -> str:
    if word.pos in _CLOSED:
        return f"{word.surface}/{word.pos}/{word.subpos}"
    if word.subpos == "非自立可能":
        return f"{word.lemma}/{word.form}"
    # What may follow an inflected word depends on its last sound, as in 読んで and 書いて.
    ending = word.base[-1] if word.pos == "動詞" else ""
    return f"{word.pos}/{word.subpos}/{word.usage}/{word.form}{ending}"
