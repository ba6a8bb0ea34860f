from tensaku.pipeline.dev import tokenise_dev
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    tokenization, out = job.wildcards.tokenization, job.output
    tokenise_dev(job.input.dev, tokenization, job.experiment.dictionary, out.source, out.references)
