"""GLEU (Napoles et al. 2016), as statistics for each sentence and their aggregation.

The statistics of a hypothesis against one reference are ten integers: the two lengths, then a
numerator and a denominator for n = 1 to 4. Scores run from 0 to 100.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from tensaku.metrics.units import Tokens

_ORDER = 4
_DRAWS = 500
_SEED_STEP = 101

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class GleuStatistics:
    """A row for each reference of each sentence, in order."""

    rows: Integers  # (references in all, 10)
    references: Integers  # (sentences,): how many rows each has

    def corpus_score(self) -> float:
        """The mean score of the official 500 draws of one reference for each sentence."""
        if self.references.max() == 1:
            return float(from_totals(self.rows.sum(axis=0)))
        first, rows = _starts(self.references), self.rows.astype(float)
        ones = np.ones(len(first))  # A product sums columns several times as fast as sum().
        totals = [ones @ rows.take(first + draw, axis=0) for draw in draws(self.references)]
        return float(from_totals(np.array(totals)).mean())

    def sentence_scores(self) -> Floats:
        """Each sentence's mean over its references, with every zero smoothed to one."""
        scores = from_totals(np.maximum(self.rows, 1))
        return np.add.reduceat(scores, _starts(self.references)) / self.references

    def expected(self) -> Floats:
        """(sentences, 10): what each sentence adds to the totals, on average over the draws."""
        return np.add.reduceat(self.rows, _starts(self.references)) / self.references[:, None]


def from_totals(totals: Integers | Floats) -> Floats:  # (..., 10) -> (...)
    """The score of summed statistics: 0 if there is no text, or an order has no reward left."""
    # Sentences too short for an order get none of it wrong. The official script scores them 0.
    absent = np.repeat(totals[..., 1::2] == 0, 2, axis=-1)
    absent[..., :2] = False
    totals = np.where(absent, 1, totals)
    defined = (totals > 0).all(axis=-1)
    totals = np.where(totals > 0, totals, 1)
    log_precision = np.log(totals[..., 2::2] / totals[..., 3::2]).mean(axis=-1)
    log_brevity = np.minimum(0, 1 - totals[..., 1] / totals[..., 0])
    return 100 * np.exp(log_precision + log_brevity) * defined


def draws(references: Integers) -> Iterator[Integers]:
    """For each draw, the reference of each sentence that the official scorer picks on Python 2."""
    generator = np.random.RandomState(0)
    for draw in range(_DRAWS):
        # Seeded with a list, NumPy's Mersenne Twister gives the floats of Python's own.
        generator.seed([_SEED_STEP * draw])
        yield (generator.random_sample(len(references)) * references).astype(np.int64)


def statistics(
    sources: Sequence[Tokens], hypotheses: Sequence[Tokens], references: Sequence[Sequence[Tokens]]
) -> GleuStatistics:
    """Count n-grams over the whole corpus at once. Every sentence needs a reference."""
    size = len(sources)
    counts = np.array([len(options) for options in references])
    owners = np.repeat(np.arange(size), counts)
    texts = [*sources, *hypotheses, *chain.from_iterable(references)]
    lengths = np.array([len(text) for text in texts])
    hypothesis_lengths = lengths[size + owners]
    columns = [hypothesis_lengths, lengths[2 * size :]]
    sentences = np.concatenate([np.arange(size), np.arange(size), owners])
    for n, (text, ngram) in enumerate(_ngrams(texts, lengths, sentences)):
        columns += [_numerators(text, ngram, size, owners), hypothesis_lengths - n]
    return GleuStatistics(np.maximum(np.stack(columns, axis=1), 0), counts)


def _ngrams(
    texts: Sequence[Tokens], lengths: Integers, sentences: Integers
) -> Iterator[tuple[Integers, Integers]]:
    """For each order, the text and the id of every n-gram. Ids are shared within a sentence."""
    flat = list(chain.from_iterable(texts))
    vocabulary = {token: index for index, token in enumerate(dict.fromkeys(flat))}
    tokens = np.fromiter(map(vocabulary.__getitem__, flat), np.int64, len(flat))
    text = np.repeat(np.arange(len(texts)), lengths)
    ends, last, ngram = np.cumsum(lengths), np.arange(len(flat)), sentences[text]
    for _ in range(_ORDER):
        inside = last < ends[text]
        text, last = text[inside], last[inside]
        _, ngram = np.unique(ngram[inside] * len(vocabulary) + tokens[last], return_inverse=True)
        yield text, ngram
        last = last + 1


def _numerators(text: Integers, ngram: Integers, size: int, owners: Integers) -> Integers:
    """Reward less penalty for each reference. Texts are sources, hypotheses, then references."""
    kinds = len(ngram) + 1
    is_source, is_reference = text < size, text >= 2 * size
    is_hypothesis = ~is_source & ~is_reference
    proposed = np.bincount(ngram[is_hypothesis], minlength=kinds)
    kept = np.minimum(proposed, np.bincount(ngram[is_source], minlength=kinds))
    sentence = np.zeros(kinds, np.int64)
    sentence[ngram[is_source]] = text[is_source]
    # Every n-gram kept from the source is penalised; a reference that holds it refunds that.
    penalty = np.bincount(sentence, kept, size)
    keys = (text[is_reference] - 2 * size) * kinds + ngram[is_reference]
    keys, wanted = np.unique(keys, return_counts=True)
    reference, held = np.divmod(keys, kinds)
    gain = np.bincount(reference, np.minimum(proposed[held], wanted) + kept[held], len(owners))
    return (gain - penalty[owners]).astype(np.int64)


def _starts(counts: Integers) -> Integers:
    return np.cumsum(counts) - counts
