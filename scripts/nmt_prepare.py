from tensaku.nmt.prepare import prepare
from tensaku.pipeline import fairseq
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    fairseq.put_on_path(job.input.fairseq)
    prepare(
        job.input.source,
        job.input.target,
        job.input.dev_source,
        job.input.dev_references,
        job.wildcards.tokenization,
        job.input.subwords or None,
        job.nmt,
        job.output.prepared,
    )
