"""What correct text contains, in terms general enough to judge an unseen sentence by."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from tensaku.corpus.synthetic.sentence import Sentence, word_set
from tensaku.text.error_types.grammar import root
from tensaku.text.morphemes import Word

_GRAMMATICAL = word_set(
    "為る 来る 居る 有る 無い 良い 成る 下さる 出来る 行く 事 物 為 時 方 前 後 積もり 筈"
)


def is_grammatical(word: Word) -> bool:
    """Whether the word behaves like no other, so that it stands only for itself."""
    closed = word.pos in ("助詞", "助動詞", "連体詞", "接続詞", "副詞", "接頭辞")
    return closed or word.subpos == "助動詞語幹" or word.lemma in _GRAMMATICAL


@lru_cache(maxsize=50_000)
def shape(word: Word) -> tuple[str, str]:
    """The word's class with its inflection, and the coarser class that the word before it sees."""
    if is_grammatical(word):
        name = f"{word.surface}/{word.pos}"
        return name, name
    if word.pos == "補助記号":
        return word.subpos, word.subpos
    if word.form:
        ending = word.surface.removeprefix(root(word))
        return f"{word.pos}/{word.base[-1]}/{ending}/{word.form[:3]}", word.pos
    return f"{word.pos}/{word.usage}", word.pos


def _runs(words: Sequence[Word]) -> Iterator[tuple[str, ...]]:
    shapes = [shape(word) for word in words]
    for at in range(1, len(shapes)):
        yield shapes[at - 1][0], shapes[at][1]
        if at > 1:
            yield shapes[at - 2][0], shapes[at - 1][0], shapes[at][1]


class Usage:
    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.vocabulary: Counter[Word] = Counter()
        self.cases: Counter[tuple[str, str]] = Counter()  # a particle, and its predicate
        self._runs: set[tuple[str, ...]] = set()
        for sentence in sentences:
            self.vocabulary.update(sentence.words[: sentence.size])
            self._runs.update(_runs(sentence.words[: sentence.size + 1]))
            self.cases.update(
                (sentence.words[at].surface, sentence.head(sentence.predicate_after(at)))
                for at in sentence.places.get("助詞", ())
                if sentence.words[at].subpos == "格助詞"
            )

    def allows(self, words: Sequence[Word]) -> bool:
        """Whether every two and three classes in a row have been seen."""
        return all(word.known for word in words) and self._runs.issuperset(_runs(words))
