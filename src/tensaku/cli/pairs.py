"""`tensaku pairs`: what the readers see."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tensaku.cli.options import EncodingOption, FormatOption

_SEPARATORS = str.maketrans("\t\n\r", "   ")


def pairs(
    file: Annotated[Path, typer.Argument(help="A corpus: a file, folder, glob or archive.")],
    format: FormatOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Print a corpus as it is read: source TAB correction, a line for each example."""
    from tensaku.corpus.read import Reader
    from tensaku.settings.data import Corpus

    corpus = Corpus.model_validate({"path": file, "format": format, "encoding": encoding})
    for example in Reader().records(corpus, "tsv"):
        cells = (text.translate(_SEPARATORS) for text in (example.source, *example.corrections))
        sys.stdout.buffer.write("\t".join(cells).encode() + b"\n")
    sys.stdout.buffer.flush()
