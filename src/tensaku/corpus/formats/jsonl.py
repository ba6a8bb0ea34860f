"""JSON Lines: {"source": "…", "corrections": ["…"]} on each line. Other keys are ignored."""

import json
from collections.abc import Iterator

from tensaku.corpus.example import Example
from tensaku.corpus.file import File
from tensaku.corpus.lines import numbered_lines
from tensaku.errors import input_error

_SHAPE = 'expected {"source": "…", "corrections": ["…"]} on each line'


def read_jsonl(file: File, encoding: str) -> Iterator[Example]:
    for number, line in numbered_lines(file, encoding):
        if not line.strip():
            continue
        try:
            yield _example(line)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON at column {error.colno} ({error.msg}); {_SHAPE}"
            raise input_error(file.name, number, cause) from None
        except UnicodeError:
            raise input_error(file.name, number, "a \\u escape is half a character") from None
        except (ValueError, RecursionError) as error:
            raise input_error(file.name, number, f"{error}; {_SHAPE}") from None


def _example(line: str) -> Example:
    match json.loads(line, strict=False):
        case {"source": str(source), "corrections": str(correction)}:
            corrections = [correction]
        case {"source": str(source), "corrections": [_, *_] as listed}:
            corrections = list(listed)
        case {"source": str()}:
            raise ValueError("no corrections")
        case _:
            raise ValueError("no source")
    if not all(isinstance(correction, str) for correction in corrections):
        raise ValueError("a correction is not a string")
    "".join([source, *corrections]).encode()  # refuses unpaired surrogates
    return Example(source, tuple(corrections))
