# Reads and checks the config, and tells the rest of the workflow how Snakemake is running.

import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.logging import logger
from snakemake_interface_executor_plugins.settings import DeploymentMethod

from tensaku.errors import TensakuError
from tensaku.pipeline import checks, fairseq, locks
from tensaku.pipeline.best_triggers import BestTriggers
from tensaku.pipeline.budget import Budget
from tensaku.pipeline.demo import over_demo, spare_other_results
from tensaku.pipeline.gpus import visible_gpus
from tensaku.pipeline.triggers import Triggers
from tensaku.settings.validate import parse_config

USES_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
IS_DEMO = not workflow.configfiles and "data" not in config


def local_cores():
    """None on a cluster. The executor is known only once the Snakefile has been read."""
    if workflow.non_local_exec or workflow.remote_exec:
        return None
    if workflow.dryrun and workflow.nodes not in (None, 1):
        return None
    return workflow.resource_settings.cores or 1


def tensaku_environment(wildcards):
    """No environment of its own: also under --sdm conda, a step runs where tensaku is installed."""
    return None


def read_config():
    # A pipe cannot be read again, nor a relative path after another workflow's `workdir`.
    files = list(filter(Path.is_file, map(Path, map(str, workflow.configfiles))))
    if IS_DEMO:
        config.update(over_demo(config))
        if workflow.is_main_process:
            logger.warning("No --configfile: running on the bundled demo corpus.")
    experiment = parse_config(config, files)
    if workflow.is_main_process:
        for warning in checks.check(experiment, files, fairseq_is_provided=USES_CONDA):
            logger.warning(warning)
    return experiment


def take_over(output):
    if "--unlock" not in sys.argv and locks.clear_dead_lock(output):
        logger.warning(f"Cleared the lock of a run on {output} that is no longer alive.")
    locks.announce(output)


def share_gpus(experiment):
    """Snakemake limits a resource only if it is given a total."""
    if workflow.nodes is None and "gpu" not in workflow.resource_settings.resources:
        checks.check_gpus(experiment, len(visible_gpus()))
        workflow.register_resource("gpu", len(visible_gpus()))


try:
    experiment = read_config()
    OUTPUT = experiment.output
    WORK = OUTPUT / "work"
    LOGS = OUTPUT / "logs"
    FAIRSEQ = WORK / "nmt" / "{tokenization}" / "fairseq" / "location.txt"
    IS_BEST = experiment.recipe == "best"
    triggers = Triggers(experiment, USES_CONDA)
    best_triggers = BestTriggers(experiment, triggers)
    budget = Budget(experiment, local_cores)
    if workflow.is_main_process:
        take_over(OUTPUT)
        share_gpus(experiment)
        fairseq.forget_removed(WORK.glob("nmt/*/fairseq/location.txt"))
except (TensakuError, OSError) as error:
    raise WorkflowError(str(error)) from None


onstart:
    try:
        if IS_DEMO:
            spare_other_results(experiment)
    except TensakuError as error:
        raise WorkflowError(str(error)) from None


wildcard_constraints:
    tokenization="word-word|char-char|char-word",
    engine="builtin|fairseq|moses",
    unit="word|char",
    text="(train|synthetic|mixed).(source|target)|monolingual|correct",
    dev="dev|mixed-dev",
    direction="forward|backward",
    order="[2-6]",
    estimator="builtin|lmplz",
    model="bpe|sentencepiece",
    size="[0-9]+",
    test="[^/.][^/]*",
