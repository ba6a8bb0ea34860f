"""Scores for plain sentences."""

from collections.abc import Sequence

from tensaku.metrics import gleu
from tensaku.metrics.units import ScoringUnit, splitter
from tensaku.text.dictionary import DEFAULT_DICTIONARY


class GleuScorer:
    """GLEU from 0 to 100 against one test set, which is tokenised once."""

    def __init__(
        self,
        sources: Sequence[str],
        references: Sequence[Sequence[str]],
        unit: ScoringUnit = "word",
        dictionary: str = DEFAULT_DICTIONARY,
    ) -> None:
        self._split = splitter(unit, dictionary)
        self._sources = [self._split(source) for source in sources]
        self._references = [[self._split(text) for text in texts] for texts in references]

    def __call__(self, hypotheses: Sequence[str]) -> float:
        tokens = [self._split(text) for text in hypotheses]
        return gleu.statistics(self._sources, tokens, self._references).corpus_score()
