from tensaku.pipeline.detection_results import gather_runs
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    gather_runs(job.input.parts, job.output.summary, job.output.table)
