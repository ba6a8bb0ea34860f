"""BCCWJ's C-XML: a file a sample, with the text in <sentence> elements."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from xml.parsers import expat

from tensaku.corpus.file import File
from tensaku.corpus.lines import MAX_LINE, numbered_lines
from tensaku.errors import input_error

_READINGS = ("rt", "rp")  # ruby text, where it is an element and not an attribute
_LAYOUT = re.compile(r"\n[\n\t ]*")


def read_bccwj(files: Sequence[File], encoding: str) -> Iterator[str]:
    """Outermost sentences. What a sample's fixed- and variable-length files share comes once."""
    samples: dict[str, list[File]] = {}
    for file in files:
        samples.setdefault(_Document(file, encoding).sample_id(), []).append(file)
    for versions in samples.values():
        earlier: Counter[str] = Counter()
        for file in versions:
            seen: Counter[str] = Counter()
            for sentence in _Document(file, encoding).sentences():
                if len(versions) > 1:
                    seen[sentence] += 1
                if sentence not in earlier or seen[sentence] > earlier[sentence]:
                    yield sentence
            earlier |= seen


class _Document:
    """One pass over one file. Entity declarations are refused, and nothing outside is opened."""

    def __init__(self, file: File, encoding: str) -> None:
        self._file, self._encoding = file, encoding
        self._root: dict[str, str] | None = None
        self._sentence_depth = self._reading_depth = self._length = 0
        self._pieces: list[str] = []
        self._finished: list[str] = []
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text
        self._parser.EntityDeclHandler = lambda *_: self._refuse("declares an XML entity")
        self._parser.SkippedEntityHandler = lambda name, _: self._refuse(f"unknown entity &{name};")

    def sample_id(self) -> str:
        for block in self._blocks(512):
            self._feed(block)
            if self._root is not None:
                break
        return (self._root or {}).get("sampleID", self._file.name)

    def sentences(self) -> Iterator[str]:
        for block in self._blocks(1 << 16):
            self._feed(block)
            yield from self._finished
            self._finished.clear()
        self._feed(b"", final=True)
        yield from self._finished

    def _blocks(self, size: int) -> Iterator[bytes | str]:
        """Bytes, for the XML declaration to decode, unless an encoding was named."""
        if self._encoding != "utf-8":
            yield from (f"{line}\n" for _, line in numbered_lines(self._file, self._encoding))
            return
        with self._file.open() as stream:
            while block := stream.read(size):
                yield block
                size = min(2 * size, 1 << 20)

    def _feed(self, block: bytes | str, final: bool = False) -> None:
        try:
            self._parser.Parse(block, final)
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            hint = "; if it is not UTF-8, name its encoding" if "token" in cause else ""
            self._refuse(f"not valid XML: {cause}{hint}")
        except (ValueError, LookupError):
            self._refuse("name the file's encoding with --encoding, or `encoding` in a config")

    def _refuse(self, cause: str) -> None:
        raise input_error(self._file.name, self._parser.CurrentLineNumber, cause) from None

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._root is None:
            self._root = attributes
        self._sentence_depth += tag == "sentence"
        self._reading_depth += tag in _READINGS

    def _end(self, tag: str) -> None:
        self._sentence_depth -= tag == "sentence"
        self._reading_depth -= tag in _READINGS
        if tag == "sentence" and not self._sentence_depth:
            if sentence := _LAYOUT.sub("", "".join(self._pieces)).strip():
                self._finished.append(sentence)
            self._pieces, self._length = [], 0

    def _text(self, text: str) -> None:
        if self._sentence_depth and not self._reading_depth:
            self._pieces.append(text)
            self._length += len(text)
            if self._length > MAX_LINE:
                self._refuse(f"a sentence is longer than {MAX_LINE:,} characters")
