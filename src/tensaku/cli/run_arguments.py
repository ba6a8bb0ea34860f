"""Slips in naming a config, which Snakemake meets before the workflow can say anything."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from tensaku.errors import TensakuError
from tensaku.settings.files import check_file


def check_arguments(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="*", action="append", default=[])
    parser.add_argument("--config", "-C", nargs="*", action="append", default=[])
    given, _ = parser.parse_known_args(arguments)
    for option, uses in vars(given).items():
        if len(uses) > 1:
            raise TensakuError(f"only the last --{option} would count; list them all after one")
    for files in given.configfile:
        for at, file in enumerate(map(Path, files)):
            try:
                if not file.is_fifo():
                    check_file(file)
            except TensakuError:
                if not at or file.suffix in (".yaml", ".yml", ".json"):
                    raise
                raise TensakuError(
                    f"{file} is no config; put a target before --configfile"
                ) from None
    for entries in given.config:
        for entry in entries:
            key, equals, _ = entry.partition("=")
            if not (equals and key.replace("-", "_").isidentifier()):
                raise TensakuError(
                    f"--config takes entries like seed=2 or 'nmt={{beam: 5}}', not {entry}"
                    + ("" if equals else "; put a target before --config")
                )
