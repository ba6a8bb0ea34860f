from tensaku.corpus.correct_text import write_mixed_dev
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    write_mixed_dev(job.input.dev, job.input.spared, job.experiment.seed, job.output.dev)
