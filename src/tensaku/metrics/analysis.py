"""A corpus's size and how its annotators correct: section 3.3 of Koyama et al. (2020)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from tensaku.corpus.example import Example
from tensaku.metrics.agreement import fleiss_kappa
from tensaku.text.dictionary import DEFAULT_DICTIONARY
from tensaku.text.normalise import normalise, squeeze
from tensaku.text.tokenise import Tokeniser


@dataclass(frozen=True)
class Annotator:
    """A column of Table 5: the edit distance in characters from source to correction."""

    sentences: int
    changed: int
    mean: float
    variance: float  # of the population


@dataclass(frozen=True)
class Analysis:
    sentences: int
    corrections: int
    words: int  # in the sources
    characters: int  # in the sources
    annotators: tuple[Annotator, ...]  # the n-th made each sentence's n-th correction
    kappa: float | None  # on whether a sentence has an error; None where it is undefined
    kappa_sentences: int  # those that every annotator saw, like the paper's core data


def analyse(examples: Iterable[Example], dictionary: str = DEFAULT_DICTIONARY) -> Analysis:
    """Text is normalised first, so a change of width or spacing alone is no correction."""
    tokeniser = Tokeniser("word", dictionary)
    words = characters = 0
    distances = []
    for example in examples:
        tokens = tokeniser.tokens(example.source)
        source = "".join(tokens)
        words, characters = words + len(tokens), characters + len(source)
        corrections = (squeeze(normalise(text)) for text in example.corrections)
        distances.append([Levenshtein.distance(source, text) for text in corrections])
    raters = max(map(len, distances), default=0)
    votes = [[raters - row.count(0), row.count(0)] for row in distances if len(row) == raters]
    columns = ([row[n] for row in distances if n < len(row)] for n in range(raters))
    return Analysis(
        sentences=len(distances),
        corrections=sum(map(len, distances)),
        words=words,
        characters=characters,
        annotators=tuple(map(_annotator, columns)),
        kappa=fleiss_kappa(votes),
        kappa_sentences=len(votes),
    )


def _annotator(distances: Sequence[int]) -> Annotator:
    changed = sum(distance > 0 for distance in distances)
    return Annotator(len(distances), changed, float(np.mean(distances)), float(np.var(distances)))
