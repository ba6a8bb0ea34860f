"""One step of minimum error rate training: the weights that score best on n-best lists."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tensaku._native import mert  # type: ignore[attr-defined]
from tensaku.smt.decoder import NBest


@dataclass(frozen=True)
class ScoredLists:
    """The n-best lists of a dev set, a row for each hypothesis, each sentence's best first."""

    sentences: NDArray[np.int32]  # (rows,)
    features: NDArray[np.float32]  # (rows, features)
    statistics: NDArray[np.int32]  # (rows, 9): matches and total of each order, reference length

    def bleu(self) -> float:
        """Of the first hypotheses, from 0 to 100."""
        _, first = np.unique(self.sentences, return_index=True)
        return 100 * mert.bleu(self.statistics[first].sum(axis=0).tolist())


def score_lists(
    lists: Sequence[NBest], references: Sequence[Sequence[str]], threads: int
) -> ScoredLists:
    statistics = mert.statistics([nbest.lines for nbest in lists], references, threads)
    return ScoredLists(
        np.arange(len(lists), dtype=np.int32).repeat([len(nbest.lines) for nbest in lists]),
        np.concatenate([nbest.features for nbest in lists], dtype=np.float32),
        np.frombuffer(statistics, np.int32).reshape(-1, mert.STATISTICS),
    )


class Pool:
    """The lists of all iterations so far, merged."""

    def __init__(self, sentences: int, features: int) -> None:
        self._pool = mert.Pool(sentences, features)

    def add(self, lists: ScoredLists) -> int:
        """The number of hypotheses that were new."""
        return self._pool.add(lists.sentences, lists.features, lists.statistics)

    def optimise(
        self, weights: Sequence[float], restarts: int, rng: random.Random, threads: int
    ) -> tuple[list[float], float]:
        """The best weights reached from these or a random point, with an L1 norm of 1, and their
        BLEU from 0 to 100."""
        starts = [weights, *([rng.random() for _ in weights] for _ in range(restarts))]
        best, bleu = max(self._pool.climb(starts, threads), key=lambda summit: summit[1])
        return best, 100 * bleu
