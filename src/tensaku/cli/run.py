"""`tensaku run`: Snakemake on the workflow, wherever that is installed."""

import os
import sys

from tensaku.resources import snakefile

PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}


def run() -> None:
    """Run the workflow, or go on with one that was stopped. Takes Snakemake's arguments.

    tensaku run --configfile config.yaml --cores 8

    Add --dry-run to see what would run, and --config seed=2 output=other to change keys.

    With no config it runs the demo. `snakemake --help` lists every argument.
    """
    from tensaku.cli.run_arguments import check_arguments

    # From argv, since the parser drops `--`, which parts a target from the config files.
    arguments = sys.argv[sys.argv.index("run") + 1 :]
    check_arguments(arguments)
    workflow = ["--snakefile", snakefile(), "--rerun-incomplete"]
    # -P keeps the working folder's own files from being imported as modules.
    os.execv(sys.executable, [sys.executable, "-P", "-m", "snakemake", *workflow, *arguments])
