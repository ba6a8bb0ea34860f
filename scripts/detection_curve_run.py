from tensaku.detection.jobs import run_on_sample
from tensaku.pipeline.detection_jobs import task_of, tests_of
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    task = task_of(job, job.input.train, job.input.dev)
    run_on_sample(
        task, job.wildcards.sentences, job.experiment.seed, tests_of(job), job.output.record
    )
