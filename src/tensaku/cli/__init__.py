"""The `tensaku` command. Each command imports its library when it runs, so --help is quick."""

import importlib
import logging
import os
import sys

import typer

from tensaku.errors import TensakuError


def main() -> None:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Japanese grammatical error correction.")(lambda: None)
    for module, name in [("pairs", "pairs"), ("score", "score"), ("correct", "correct")]:
        try:
            app.command()(getattr(importlib.import_module(f"tensaku.cli.{module}"), name))
        except ModuleNotFoundError:
            continue
    logging.basicConfig(format="tensaku: %(message)s")
    try:
        app()
    except TensakuError as error:
        sys.exit(f"tensaku: {error}")
    except BrokenPipeError:
        os._exit(141)
