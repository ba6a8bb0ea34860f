"""Agreement between annotators."""

import numpy as np
from numpy.typing import ArrayLike


def fleiss_kappa(counts: ArrayLike) -> float | None:
    """Fleiss (1971). counts[i][j] is how many raters put item i in category j.

    None where kappa is undefined: with no items, one rater, or only one category in use.
    """
    table = np.asarray(counts, dtype=float)
    if not table.size:
        return None
    raters = table[0].sum()
    if (table.sum(axis=1) != raters).any():
        raise ValueError("Fleiss' kappa needs the same number of raters for every item")
    if raters < 2 or np.count_nonzero(table.sum(axis=0)) < 2:
        return None
    observed = (table * (table - 1)).sum(axis=1).mean() / (raters * (raters - 1))
    chance = np.square(table.sum(axis=0) / table.sum()).sum()
    return float((observed - chance) / (1 - chance))
