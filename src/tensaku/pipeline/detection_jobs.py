"""From a job of the workflow to the arguments of detection's steps."""

from pathlib import Path

from tensaku.detection.jobs import Task
from tensaku.pipeline.detection_steps import plan_of
from tensaku.pipeline.job import Job


def task_of(job: Job, train: Path, dev: Path) -> Task:
    plan, encoder = plan_of(job.experiment, job.wildcards), job.input.encoder
    folder = encoder[0] if encoder else None
    return Task(plan, train, dev, folder, job.threads, job.gpus, job.experiment.dictionary)


def tests_of(job: Job) -> dict[str, Path]:
    return {path.stem: path for path in job.input.tests}
