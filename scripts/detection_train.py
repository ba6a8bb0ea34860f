from tensaku.detection.jobs import train_detector
from tensaku.pipeline.detection_jobs import task_of
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    task = task_of(job, job.input.train, job.input.dev)
    train_detector(task, job.output.trained.with_name("state"), job.output.trained)
