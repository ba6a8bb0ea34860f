"""Write the demo corpus from phrases.toml: `python demo/generate.py [FOLDER]`."""

import itertools
import random
import re
import sys
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

HERE = Path(__file__).parent
SEED = 1
ROWS = {"test.tsv": 300, "dev.tsv": 150, "train.tsv": 5000, "monolingual.txt": 5000}
LENGTHS = range(8, 26)
UNCHANGED_SHARE = 0.1  # of dev and test
TWO_ERRORS_SHARE = 0.15
MOST_REFERENCES = 3

_SLOT = re.compile(r"\{(\w+)(?::(\w+))?\}")
_SITE = re.compile(r"\[([^/]*)/([^]]*)\]")
T = TypeVar("T")


@dataclass(frozen=True)
class Piece:
    """A stretch of a sentence: the right ways to write it, and the wrong ways, if any."""

    right: Sequence[str]
    wrong: Sequence[str] = ()


class Writer:
    """Draws sentences from the phrase lists, and spoils them."""

    def __init__(self, path: Path, seed: int) -> None:
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        self.phrases, self.endings = data["phrases"], data["endings"]
        self.misspellings = data["misspellings"]
        self.misspelt = re.compile(f"({'|'.join(self.misspellings)})")
        self.acceptable = re.compile("|".join(data["acceptable"]))
        self.repetitive = re.compile("|".join(data["repetitive"]))
        # Only Random.random is promised to give the same numbers in every version of Python.
        self.random = random.Random(seed).random

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def expand(self, name: str, form: str | None = None) -> str:
        items = self.endings[name][form] if name in self.endings else self.phrases[name]
        item: str = self.pick(items.split())
        return _SLOT.sub(lambda slot: self.expand(slot[1], slot[2] or form), item)

    def sentence(self) -> list[Piece]:
        while True:
            pieces = list(self.cut(self.expand("sentence")))
            text = correct_text(pieces)
            if len(text) in LENGTHS and not self.repetitive.search(text):
                return pieces

    def cut(self, marked: str) -> Iterator[Piece]:
        parts = _SITE.split(marked)  # plain, right, wrong, plain, right, wrong, ..., plain
        for at in range(0, len(parts), 3):
            for text in self.misspelt.split(parts[at]):
                yield Piece([text], self.misspellings.get(text, "").split())
            if at + 1 < len(parts):
                yield Piece(parts[at + 1].split("|"), parts[at + 2].split("|"))

    def spoil(self, pieces: Sequence[Piece]) -> list[str] | None:
        """A source with one error or two, then its corrections. None if it would not serve."""
        sites = [at for at, piece in enumerate(pieces) if piece.wrong]
        if not sites:
            return None
        spoilt = {self.pick(sites) for _ in range(1 + (self.random() < TWO_ERRORS_SHARE))}
        source = "".join(
            self.pick(piece.wrong) if at in spoilt else piece.right[0]
            for at, piece in enumerate(pieces)
        )
        answers = [
            piece.right if at in spoilt else piece.right[:1] for at, piece in enumerate(pieces)
        ]
        corrections = ["".join(answer) for answer in itertools.product(*answers)]
        row = [source, *corrections[:MOST_REFERENCES]]
        fits = all(len(text) in LENGTHS for text in row)
        return row if fits and not self.acceptable.search(source) else None


def correct_text(pieces: Sequence[Piece]) -> str:
    return "".join(piece.right[0] for piece in pieces)


def draw_row(writer: Writer, name: str) -> list[str] | None:
    pieces = writer.sentence()
    if name == "monolingual.txt":
        return [correct_text(pieces)]
    if name != "train.tsv" and writer.random() < UNCHANGED_SHARE:
        return [correct_text(pieces)] * 2
    row = writer.spoil(pieces)
    return row[:2] if row and name == "train.tsv" else row


def generate() -> dict[str, str]:
    """The text of each file. A sentence of dev or test stands in no other row of any file."""
    writer = Writer(HERE / "phrases.toml", SEED)
    held_out: set[str] = set()
    files = {}
    for name, size in ROWS.items():
        rows: dict[str, list[str]] = {}
        while len(rows) < size:
            row = draw_row(writer, name)
            if row and held_out.isdisjoint(row):
                rows.setdefault(row[0], row)
                if name in ("test.tsv", "dev.tsv"):
                    held_out.update(row)
        files[name] = "".join("\t".join(row) + "\n" for row in rows.values())
    return files


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE
    folder.mkdir(parents=True, exist_ok=True)
    for file_name, text in generate().items():
        (folder / file_name).write_bytes(text.encode())
