from tensaku.detection.encoders import fetch_encoder
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    fetch_encoder(str(job.experiment.best.masked_lm), job.output.model)
