from tensaku.corpus.prepare import prepare_monolingual
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    data = job.experiment.data
    prepare_monolingual(data.monolingual, data.hold_out, job.output.text, job.output.counts)
