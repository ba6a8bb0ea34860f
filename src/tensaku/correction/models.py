"""Opening a model folder as the system that it holds."""

import logging
from pathlib import Path

from tensaku.errors import TensakuError
from tensaku.store.model import Manifest, read_model
from tensaku.text.candidates import System
from tensaku.text.dictionary import DEFAULT_DICTIONARY, identify

logger = logging.getLogger(__name__)


def open_model(
    folder: Path,
    device: str | None = None,
    dictionary: str | None = None,
    threads: int | None = None,
    min_score: float | None = None,
) -> tuple[System, str]:
    """The system in `folder`, and the dictionary that it cuts words with."""
    manifest = read_model(folder)
    dictionary = _choose_dictionary(folder, manifest, dictionary)
    if min_score is not None and not 0 <= min_score <= 1:
        raise TensakuError(f"the least score of an edit lies from 0 to 1, not at {min_score}")
    if min_score is not None and manifest.system != "best":
        raise TensakuError(
            f"{folder} gives its edits no score, so --min-score (in Python, min_score=) does not "
            "apply; `recipe: best` trains results/best/model, which does"
        )
    # Imported here, so that a phrase-based model never waits for torch.
    if manifest.system == "best":
        from tensaku.correction.combination.system import load as load_combination

        return load_combination(folder, dictionary, device, threads, min_score), dictionary
    if manifest.system == "nmt":
        from tensaku.nmt.system import load as load_nmt

        return load_nmt(folder, manifest, dictionary, device, threads), dictionary
    from tensaku.smt.system import load as load_smt

    return load_smt(folder, manifest, dictionary, threads), dictionary


def _choose_dictionary(folder: Path, manifest: Manifest, asked: str | None) -> str:
    trained = manifest.dictionary
    if trained is None:
        return asked or DEFAULT_DICTIONARY
    chosen = asked or trained.name
    try:
        found = identify(chosen)
    except TensakuError as error:
        raise TensakuError(
            f"{folder} was trained with the dictionary {trained}, and {error}. "
            "--dictionary (in Python, dictionary=) names it where it lies now, or another"
        ) from None
    if found.entries != trained.entries:
        logger.warning(
            "%s was trained with the dictionary %s but is applied with %s; "
            "words will be cut differently, and corrections may be worse",
            folder,
            trained,
            found,
        )
    return chosen
