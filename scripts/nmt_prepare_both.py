from tensaku.nmt.prepare import prepare
from tensaku.nmt.transfer import COVERAGE
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    given, out = job.input, job.output
    shared = (
        given.dev_source,
        given.dev_references,
        job.wildcards.tokenization,
        given.subwords or None,
        job.nmt,
    )
    most = job.experiment.best.pretraining_pairs(job.nmt.size)
    prepare(given.synthetic[0], given.synthetic[1], *shared, out.synthetic, COVERAGE, most=most)
    prepare(given.mixed[0], given.mixed[1], *shared, out.mixed, following=out.synthetic)
