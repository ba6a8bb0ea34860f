"""`tensaku run`: Snakemake on the workflow, wherever that is installed."""

import os
import sys

from tensaku.resources import snakefile

PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}


def run() -> None:
    """Run the workflow, or go on with one that was stopped. Takes Snakemake's arguments.

    tensaku run --configfile config.yaml --cores 8

    With no config it runs the demo. `snakemake --help` lists every argument.
    """
    # From argv, since the parser drops `--`, which parts a target from the config files.
    arguments = sys.argv[sys.argv.index("run") + 1 :]
    workflow = ["--snakefile", snakefile(), "--rerun-incomplete"]
    # -P keeps the working folder's own files from being imported as modules.
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *workflow, *arguments])
