"""Scores for plain sentences."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

from tensaku.metrics import gleu, m2
from tensaku.metrics.arguments import checked_hypotheses, checked_test_set
from tensaku.metrics.gold import Gold, Statistics
from tensaku.metrics.outcomes import MatchedEdits, match_edits
from tensaku.metrics.units import ScoringUnit, TypedText, splitter
from tensaku.text.dictionary import DEFAULT_DICTIONARY

References = Sequence[str | Sequence[str]]


@dataclass(frozen=True)
class Score:
    """GLEU and M2's precision, recall and F0.5, from 0 to 100, and M2's counts of edits.

    "f0.5" is no Python name: write `score.f05`, or `score["f0.5"]` with any key of the JSON.
    """

    gleu: float
    precision: float
    recall: float
    f05: float
    tp: int
    fp: int
    fn: int
    signature: str

    @classmethod
    def of(cls, statistics: Statistics, signature: str) -> Self:
        totals = statistics.m2.sum(axis=0)
        precision, recall, f05 = map(float, m2.from_totals(totals))
        tp, fp, fn = map(int, totals)
        return cls(statistics.gleu.corpus_score(), precision, recall, f05, tp, fp, fn, signature)

    def as_dict(self) -> dict[str, Any]:
        """What `tensaku score --json` prints."""
        return {"f0.5" if key == "f05" else key: value for key, value in asdict(self).items()}

    def __getitem__(self, key: str) -> Any:
        return self.as_dict()[key]


# So that getattr(score, key) serves for every key of the JSON.
setattr(Score, "f0.5", property(lambda self: self.f05))


def score(
    sources: Sequence[str],
    hypotheses: Sequence[str],
    references: References,
    unit: ScoringUnit = "word",
    *,
    dictionary: str = DEFAULT_DICTIONARY,
) -> Score:
    """Score a system's sentences, given as typed.

    references[i] is the list of references of sentence i, or a string if it has one.
    """
    sources, lists = checked_test_set(sources, references)
    hypotheses = checked_hypotheses(hypotheses, len(sources))
    gold = Gold.aligned(sources, lists, unit, dictionary)
    return Score.of(gold.statistics(gold.tokenise(hypotheses)), gold.signature)


def matched_edits(
    sources: Sequence[str],
    hypotheses: Sequence[str],
    references: References,
    unit: ScoringUnit = "word",
    dictionary: str = DEFAULT_DICTIONARY,
) -> list[MatchedEdits]:
    """For each sentence, the edits behind the counts that `score` gives."""
    sources, lists = checked_test_set(sources, references)
    hypotheses = checked_hypotheses(hypotheses, len(sources))
    gold = Gold.aligned(sources, lists, unit, dictionary)
    tokens = gold.tokenise(hypotheses)
    return [
        match_edits(
            TypedText(sources[i], gold.sources[i], unit),
            TypedText(hypotheses[i], tokens[i], unit),
            TypedText(lists[i][reading.annotator], gold.references[i][reading.annotator], unit),
            reading,
        )
        for i, reading in enumerate(gold.readings(tokens))
    ]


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
