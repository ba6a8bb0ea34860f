"""Synthetic errors: correct Japanese rewritten as a learner might have written it."""

from tensaku.corpus.synthetic.corrupter import Corrupter, Corruption
from tensaku.corpus.synthetic.rules import GENERATED_TYPES

__all__ = ["GENERATED_TYPES", "Corrupter", "Corruption"]
