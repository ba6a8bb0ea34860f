from tensaku.correction.combination.masked_lm import save
from tensaku.pipeline.job import start_job
from tensaku.store.files import atomic

with start_job(globals()) as job, atomic(job.output.model) as folder:
    save(str(job.experiment.best.masked_lm), folder)
