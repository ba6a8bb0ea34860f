from tensaku.corpus.prepare import prepare_training
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    data, out = job.experiment.data, job.output
    filters = job.experiment.filters
    needs_pairs = job.experiment.recipe == "paper"
    prepare_training(
        data.train, data.hold_out, filters, out.source, out.target, out.counts, needs_pairs
    )
