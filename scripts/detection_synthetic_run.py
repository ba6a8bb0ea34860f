from tensaku.detection.jobs import run_on_synthetic
from tensaku.detection.records import SYNTHETIC_TEST
from tensaku.pipeline.detection_jobs import task_of, tests_of
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    task = task_of(job, job.input.sets / "train.jsonl", job.input.sets / "dev.jsonl")
    tests = {SYNTHETIC_TEST: job.input.sets / "test.jsonl"} | tests_of(job)
    run_on_synthetic(task, int(job.wildcards.k), tests, job.output.record)
