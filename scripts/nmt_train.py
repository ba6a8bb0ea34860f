from tensaku.pipeline import fairseq
from tensaku.pipeline.job import start_job
from tensaku.pipeline.nmt import train_network

with start_job(globals()) as job:
    fairseq.put_on_path(job.input.fairseq)
    train_network(job, job.experiment.seed)
