"""What a model saw in training, beyond which its output cannot be trusted."""

from dataclasses import asdict, dataclass
from pathlib import Path

from tensaku.nmt import layout
from tensaku.store.files import read_json, write_json


@dataclass(frozen=True)
class Limits:
    source_tokens: int  # of the longest source, </s> included; later positions were never learnt
    lost_characters: int  # the most by which a correction was shorter than its source

    @classmethod
    def read(cls, folder: Path) -> "Limits":
        saved = read_json(folder / layout.LIMITS)
        return cls(saved["source_tokens"], saved["lost_characters"])

    def write(self, folder: Path) -> None:
        write_json(folder / layout.LIMITS, asdict(self))
