from tensaku.pipeline.combination import combine
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    combine(job)
