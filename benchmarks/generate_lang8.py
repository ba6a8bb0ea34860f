"""Writes generated sentence pairs in Lang-8's format, for measuring time and memory.

Words are UniDic's, drawn independently by Zipf's law and joined by particles and endings. So the
text is nonsense, and says nothing about how well a system corrects.
"""

import json
import random
import struct
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

from inputs import positive

from tensaku.store.files import write_lines
from tensaku.text.dictionary import DEFAULT_DICTIONARY, locate

# The kinds of content word, by UniDic's part of speech and inflected form.
CONTENT = {
    ("名詞", "*"): "noun",
    ("副詞", "*"): "adverb",
    ("形容詞", "連体形-一般"): "adjective",
    ("動詞", "連用形-一般"): "verb",
}
FUNCTION = {
    "particle": "の を に は が で と も から へ には では まで より や について として",
    "link": "、 て、 ながら ますが、 ましたので、 たら、 たいと ますから、 やすくて",
    "ending": "ます。 ました。 ません。 たいです。 ましょう。 ますか。 ませんでした。 ますね！",
}
PHRASES = [
    *[("noun", "particle")] * 5,
    ("noun", "noun", "particle"),
    ("adjective", "noun", "particle"),
    ("adverb",),
    ("verb", "link"),
]
KANA = [chr(code) for code in range(ord("ぁ"), ord("ん") + 1)]
LANGUAGES = ["English", "Mandarin", "Korean", "Spanish", "Vietnamese"]

Sentence = list[tuple[str, str]]  # each word's kind and text


@cache
def vocabulary() -> dict[str, list[str]]:
    """The words of each kind. UniDic has no counts, so short words of low cost rank first."""
    costs: dict[str, dict[str, int]] = defaultdict(dict)
    for cost, fields in _entries(locate(DEFAULT_DICTIONARY) / "sys.dic"):
        if kind := CONTENT.get((fields[0], fields[5])):
            word = fields[8]
            rarity = cost + 2000 * len(word)
            costs[kind][word] = min(rarity, costs[kind].get(word, rarity))
    content = {kind: sorted(words, key=words.__getitem__) for kind, words in costs.items()}
    return content | {kind: words.split() for kind, words in FUNCTION.items()}


def _entries(path: Path) -> Iterator[tuple[int, list[str]]]:
    """MeCab cannot list a dictionary. Its file is a 72-byte header, a trie, entries, features."""
    data = path.read_bytes()
    trie_size, entries_size = struct.unpack_from("<2I", data, 24)
    features = 72 + trie_size + entries_size
    for cost, offset in struct.iter_unpack("<6xhI4x", data[72 + trie_size : features]):
        start = features + offset
        yield cost, data[start : data.index(0, start)].decode().split(",", 9)


@cache
def zipf(size: int) -> Sequence[float]:
    """The cumulative weights of so many words."""
    return list(accumulate(1 / (rank + 2) ** 1.1 for rank in range(size)))


def draw_word(rng: random.Random, kind: str) -> str:
    words = vocabulary()[kind]
    return rng.choices(words, cum_weights=zipf(len(words)))[0]


def draw_sentence(rng: random.Random) -> Sentence:
    """Lengths are about log-normal, with a mean of 26 characters and a few over 100."""
    sentence: Sentence = []
    room = rng.lognormvariate(2.7, 0.6)
    while room > 0:
        phrase = [(kind, draw_word(rng, kind)) for kind in rng.choice(PHRASES)]
        room -= sum(len(word) for _, word in phrase)
        sentence += phrase
    return sentence + [(kind, draw_word(rng, kind)) for kind in ("verb", "ending")]


def miswrite(rng: random.Random, kind: str, word: str) -> str:
    """Another word of its kind, no word, a particle too many, or a wrong kana."""
    at = rng.randrange(len(word))
    errors = [
        draw_word(rng, kind),
        "",
        word + draw_word(rng, "particle"),
        word[:at] + rng.choice(KANA) + word[at + 1 :],
    ]
    error = rng.choices(errors, [6, 2, 1, 1] if kind in FUNCTION else [3, 1, 1, 5])[0]
    return error if error != word else ""


def draw_errors(rng: random.Random, sentence: Sentence) -> dict[int, str]:
    """What the learner wrote instead, by position. Longer sentences have more errors."""
    weights = [4 if kind in FUNCTION else 1 for kind, _ in sentence]
    count = 1 + int(rng.expovariate(10 / len(sentence)))
    places = rng.choices(range(len(sentence)), weights, k=count)
    return {place: miswrite(rng, *sentence[place]) for place in places}


def marked_correction(rng: random.Random, sentence: Sentence, errors: dict[int, str]) -> str:
    markup = rng.choice(["{1}", "[f-red]{1}[/f-red]", "[sline]{0}[/sline][f-blue]{1}[/f-blue]"])
    return "".join(
        markup.format(errors[place], word) if place in errors else word
        for place, (_, word) in enumerate(sentence)
    )


def draw_example(rng: random.Random) -> tuple[str, list[str]]:
    """A source with no correction, one, or two that differ in a word."""
    sentence = draw_sentence(rng)
    (count,) = rng.choices([0, 1, 2], [4, 5, 1])
    errors = draw_errors(rng, sentence) if count else {}
    source = "".join(errors.get(place, word) for place, (_, word) in enumerate(sentence))
    corrections = [marked_correction(rng, sentence, errors)] if count else []
    if count == 2:
        kind, word = sentence[place := rng.choice(list(errors))]
        sentence[place] = kind, miswrite(rng, kind, word)
        corrections.append(marked_correction(rng, sentence, errors))
    return source, corrections


def journals(pairs: int, seed: int) -> Iterator[str]:
    """Lines that hold `pairs` corrections in all, beside sentences that nobody corrected."""
    rng = random.Random(seed)
    while pairs:
        sources, lists = [], []
        for _ in range(rng.randint(1, 20)):
            source, corrections = draw_example(rng)
            sources.append(source)
            lists.append(corrections[:pairs])
            if not (pairs := pairs - len(lists[-1])):
                break
        ids = [str(rng.randrange(10**9)) for _ in range(2)]
        entry = [*ids, "Japanese", rng.choice(LANGUAGES), sources, lists]
        yield json.dumps(entry, ensure_ascii=False)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=positive)
    parser.add_argument("out", type=Path, help="a .dat file")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    write_lines(options.out, journals(options.pairs, options.seed))


if __name__ == "__main__":
    main()
