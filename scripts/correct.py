from tensaku.correction.models import open_model
from tensaku.pipeline.corrections import correct_test_set
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    system, _ = open_model(job.input.model, None, job.experiment.dictionary, job.threads)
    correct_test_set(system, job.input.test, job.output.corrections)
