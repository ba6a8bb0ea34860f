"""MeCab with a UniDic that is always named, never picked by what happens to be installed."""

import importlib
import shlex
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fugashi

from tensaku.errors import TensakuError
from tensaku.paths import expand_home

DEFAULT_DICTIONARY = "unidic-lite"
_PACKAGES = {
    "unidic-lite": ("unidic_lite", "pip install unidic-lite"),
    "unidic": ("unidic", "pip install unidic && python -m unidic download"),
}


@dataclass(frozen=True)
class DictionaryId:
    """What a model records of its dictionary. The same words give the same id in any folder."""

    name: str
    entries: int

    def __str__(self) -> str:
        return f"{self.name} ({self.entries:,} entries)"


class _Taggers(threading.local):
    """A tagger reuses one lattice, so threads cannot share it. They share the mapped files."""

    def __init__(self) -> None:
        self.by_dictionary: dict[str, Any] = {}


_taggers = _Taggers()


def locate(dictionary: str) -> Path:
    """The folder of `unidic-lite`, of `unidic`, or of a dictionary given by its path."""
    if dictionary not in _PACKAGES:
        if not (expand_home(dictionary) / "sys.dic").is_file():
            raise TensakuError(
                f"dictionary {dictionary}: no sys.dic there; "
                "name unidic-lite, unidic, or the folder of a compiled UniDic"
            )
        return expand_home(dictionary).resolve()
    module, remedy = _PACKAGES[dictionary]
    try:
        folder = Path(importlib.import_module(module).DICDIR)
    except ImportError:
        raise TensakuError(f"dictionary {dictionary} is not installed; run: {remedy}") from None
    if not (folder / "sys.dic").is_file():
        raise TensakuError(f"dictionary {dictionary} is installed without its data; run: {remedy}")
    return folder


def tagger(dictionary: str) -> Any:
    """This thread's fugashi tagger. Its nodes go stale at the next call: copy what you need."""
    if dictionary not in _taggers.by_dictionary:
        folder = locate(dictionary)
        # The dictionary's own dicrc stands in for mecabrc, which could name user dictionaries.
        options = shlex.join(["-r", str(folder / "dicrc"), "-d", str(folder)])
        try:
            _taggers.by_dictionary[dictionary] = fugashi.Tagger(options)
        except RuntimeError:
            raise TensakuError(
                f"dictionary {dictionary}: MeCab cannot load {folder} as a UniDic in UTF-8"
            ) from None
    return _taggers.by_dictionary[dictionary]


def identify(dictionary: str) -> DictionaryId:
    name = dictionary if dictionary in _PACKAGES else str(locate(dictionary))
    return DictionaryId(name, tagger(dictionary).dictionary_info[0]["size"])
