"""The stack decoder, on lines of tokens."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tensaku._native import decoder  # type: ignore[attr-defined]
from tensaku.errors import input_error
from tensaku.smt import ini


@dataclass(frozen=True)
class NBest:
    """One sentence's distinct outputs, the best first, each by its best derivation."""

    lines: list[str]
    scores: list[float]
    features: NDArray[np.float64]  # (outputs, tuned features), in the order of ini.flatten


class Decoder:
    """Safe to call from several threads. A result depends on its own sentence alone."""

    def __init__(self, tables: Path, language_model: Path, threads: int = 1) -> None:
        self._model = decoder.Model(os.fsencode(tables), os.fsencode(language_model))
        self._tables = tables
        self._threads = threads

    def decode(
        self, lines: Sequence[str], config: ini.Ini, count: int = 1, *, ignore_spaces: bool = False
    ) -> list[NBest]:
        """With `ignore_spaces`, outputs that differ only in where tokens end count as one."""
        lists = self._model.decode(_settings(config), lines, count, ignore_spaces, self._threads)
        return [self._nbest(*outputs) for outputs in lists]

    def force(self, lines: Sequence[str], texts: Sequence[str], config: ini.Ini) -> list[float]:
        """The best score of any tokens that, joined without spaces, spell each text; else -inf."""
        return self._model.force(_settings(config), lines, texts, self._threads)

    def _nbest(self, texts: list[bytes], scores: list[float], features: bytes) -> NBest:
        try:
            lines = [text.decode() for text in texts]
        except UnicodeDecodeError:
            raise input_error(self._tables, None, "a phrase in it is not UTF-8") from None
        # The last column is the unknown word penalty.
        return NBest(lines, scores, np.frombuffer(features).reshape(len(lines), -1)[:, :-1])


def _settings(config: ini.Ini) -> object:
    unknown = config.weights.get(ini.UNKNOWN_WORD_PENALTY, [1.0])
    return decoder.Settings(ini.flatten(config.weights) + unknown, **config.search.model_dump())
