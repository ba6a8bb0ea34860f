from tensaku.nmt.job import train
from tensaku.pipeline import fairseq
from tensaku.pipeline.dev import DevGleu
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    fairseq.put_on_path(job.input.fairseq)
    dev_gleu = DevGleu(job.input.dev, job.experiment.unit, job.experiment.dictionary)
    train(
        job.input.prepared,
        job.wildcards.tokenization,
        job.experiment.dictionary,
        job.nmt,
        job.experiment.seed,
        dev_gleu,
        dev_gleu.key,
        job.output.trained.with_name("state"),
        job.output.trained,
        job.threads,
        job.gpus,
    )
