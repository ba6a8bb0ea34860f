"""From a config as Snakemake read it to an Experiment, or to a message that names each fault."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tensaku.errors import TensakuError
from tensaku.settings.experiment import Experiment

Key = Sequence[str | int]


def parse_config(config: Mapping[str, Any], files: Sequence[Path] = ()) -> Experiment:
    """Check `config`, which was merged from `files`."""
    prefix: Key = ()
    try:
        experiment = Experiment.model_validate(config)
        for variant in experiment.variants:
            prefix = ("variants", variant)
            experiment.settings_for(*variant.split("/"))
    except ValidationError as error:
        faults = [
            describe((*prefix, *fault["loc"]), _cause(fault), files)
            for fault in error.errors()
            # A list that lost its only item to another fault is not also reported as empty.
            if fault["type"] != "too_short" or not fault["input"]
        ]
        raise TensakuError("\n".join(faults)) from None
    return experiment


def describe(key: Key, cause: str, files: Sequence[Path]) -> str:
    """A message like `a.yaml, line 3: nmt.size: cause`."""
    key = [part for part in key if part != "[key]"]
    places = (f"{file}, line {line}" for file in reversed(files) if (line := _line(file, key)))
    name = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key)
    return f"{next(places, 'config')}: {name.lstrip('.')}: {cause}"


def _cause(fault: ErrorDetails) -> str:
    match fault["type"]:
        case "extra_forbidden":
            known = set(_keys(Experiment.model_json_schema())) - {fault["loc"][-1]}
            close = difflib.get_close_matches(str(fault["loc"][-1]), sorted(known), n=1)
            return f"unknown key; did you mean {close[0]}?" if close else "unknown key here"
        case "missing":
            return "this key is required"
        case "value_error":
            return str(fault["ctx"]["error"])
        case "model_type" | "dict_type":
            return f"expected keys and values, not {fault['input']!r}"
    return f"{fault['msg'].removeprefix('Input ')}, not {fault['input']!r}"


def _keys(schema: dict[str, Any]) -> Iterator[str]:
    for section in [schema, *schema["$defs"].values()]:
        yield from section.get("properties", ())


def _line(file: Path, key: Key) -> int | None:
    """The line that sets `key`, or the value that stands for it."""
    node, line = yaml.compose(file.read_bytes(), yaml.SafeLoader), None
    for part in key:
        if isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            if part >= len(node.value):
                return None
            node = node.value[part]
            line = node.start_mark.line + 1
        elif isinstance(node, yaml.MappingNode) and isinstance(part, str):
            entry = next((pair for pair in node.value if pair[0].value == part), None)
            if entry is None:
                return None
            node, line = entry[1], entry[0].start_mark.line + 1
    return line
