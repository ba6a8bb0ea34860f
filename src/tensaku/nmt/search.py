"""Beam search, making the same choices as fairseq's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from tensaku.nmt.fconv import Fconv
from tensaku.nmt.packing import Ids, Packed
from tensaku.nmt.vocabulary import EOS


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]  # without </s>
    score: float  # the mean log probability of its tokens and </s>


@torch.inference_mode()
def beam_search(
    model: Fconv, sources: Sequence[Ids], beam: int, banned: Sequence[int]
) -> list[list[Hypothesis]]:
    """Up to `beam` hypotheses for each source, the best first, none with a `banned` token.

    Where fairseq cuts off a hypothesis that runs on, this gives it up, so a list may be empty.
    """
    search = _Search(model, sources, beam, banned)
    while search.sentences:
        search.step()
    return [sorted(found, key=lambda hypothesis: -hypothesis.score) for found in search.finished]


class _Search:
    """Tensors have a row for each sentence still being searched, and a column a hypothesis."""

    def __init__(
        self, model: Fconv, sources: Sequence[Ids], beam: int, banned: Sequence[int]
    ) -> None:
        self.sentences = list(range(len(sources)))
        self.finished: list[list[Hypothesis]] = [[] for _ in sources]
        self._decoder, self._beam = model.decoder, beam
        self._banned = torch.tensor(banned, dtype=torch.long, device=model.device)
        # The limit follows from a sentence's own length, so that its batch does not matter.
        self._limits = [min(2 * len(source) + 10, model.decoder.max_tokens) for source in sources]
        self._memory = model.encoder(Packed.of(sources, model.device))
        self._past: dict[int, Tensor] = {}
        self._ids = torch.full((len(sources), 1, 1), EOS, device=model.device)
        self._scores = torch.zeros(len(sources), 1, device=model.device)

    def step(self) -> None:
        scores, parents, tokens = self._rank_extensions()
        ends = tokens == EOS
        self._finish((ends & scores.isfinite())[:, : self._beam], scores, parents)
        scores, kept = scores.masked_fill(ends, -math.inf).topk(min(self._beam, scores.shape[1]))
        self._go_on(scores, parents.gather(1, kept), tokens.gather(1, kept))

    def _rank_extensions(self) -> tuple[Tensor, Tensor, Tensor]:
        """The best 2 × beam: enough for a full beam even if every hypothesis ends here."""
        position = self._ids.shape[2] - 1
        logits = self._decoder.step(self._ids[..., -1], position, self._memory, self._past)
        scores = logits.log_softmax(-1).index_fill_(-1, self._banned, -math.inf)
        if position == 0:
            scores[..., EOS] = -math.inf
        scores = scores.add_(self._scores[..., None]).flatten(1)
        best, places = scores.topk(min(2 * self._beam, scores.shape[1]))
        return best, places // logits.shape[-1], places % logits.shape[-1]

    def _finish(self, ending: Tensor, scores: Tensor, parents: Tensor) -> None:
        rows, ranks = ending.nonzero(as_tuple=True)
        texts = self._ids[rows, parents[rows, ranks], 1:].tolist()
        for row, ids, score in zip(rows.tolist(), texts, scores[rows, ranks].tolist(), strict=True):
            found = self.finished[self.sentences[row]]
            if len(found) < self._beam:
                found.append(Hypothesis(ids, score / (len(ids) + 1)))

    def _go_on(self, scores: Tensor, parents: Tensor, tokens: Tensor) -> None:
        count, hypotheses, length = self._ids.shape
        going = [
            row
            for row, sentence in enumerate(self.sentences)
            if len(self.finished[sentence]) < self._beam and length < self._limits[sentence]
        ]
        rows = torch.tensor(going, dtype=torch.long, device=scores.device)
        if len(going) < count:
            self.sentences = [self.sentences[row] for row in going]
            self._memory = self._memory.select(rows)
            scores, parents, tokens = scores[rows], parents[rows], tokens[rows]
        origins = (rows[:, None] * hypotheses + parents).flatten()
        self._past = {layer: x.index_select(0, origins) for layer, x in self._past.items()}
        earlier = self._ids.flatten(0, 1).index_select(0, origins).view(*tokens.shape, length)
        self._ids, self._scores = torch.cat([earlier, tokens[..., None]], dim=2), scores
