from tensaku.pipeline.job import start_job
from tensaku.pipeline.overlap import write_overlap

with start_job(globals()) as job:
    write_overlap(job.input.dev, job.input.tests, job.input.training, job.output.counts)
