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
) -> tuple[System, str]:
    """The system in `folder`, and the dictionary that it cuts words with."""
    manifest = read_model(folder)
    dictionary = _choose_dictionary(folder, manifest, dictionary)
    # Imported here, so that a phrase-based model never waits for torch.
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
