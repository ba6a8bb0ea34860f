"""The two ways in which `score` and `m2` are given a corpus: one file, or parallel files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tensaku.settings.data import Corpus

SourceOption = Annotated[
    Path | None, typer.Option("--source", help="In place of a corpus: sources, one a line.")
]
ReferenceOption = Annotated[
    list[Path] | None,
    typer.Option("--reference", help="Corrections of --source. Repeat it for each annotator."),
]
DictionaryOption = Annotated[
    str | None,
    typer.Option(
        "--dictionary", help="unidic-lite (the default), unidic, or the folder of a UniDic."
    ),
]


def named_corpus(
    path: Path | None,
    source: Path | None,
    references: list[Path] | None,
    format: str | None,
    encoding: str,
    option: str,
) -> "Corpus":
    """`option` is the command's own name for `path`."""
    from tensaku.settings.data import Corpus

    if (path is None) == (source is None) or (source is None) != (not references):
        raise typer.BadParameter(f"give either {option}, or --source and --reference")
    if source and format not in (None, "parallel"):
        raise typer.BadParameter(f"--source and --reference are parallel files, not {format}")
    files = {"path": path, "source": source, "references": references}
    return Corpus.model_validate(files | {"format": format, "encoding": encoding})
