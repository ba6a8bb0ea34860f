from tensaku.pipeline.job import start_job
from tensaku.pipeline.results import collect
from tensaku.report.scores import write_scores

with start_job(globals()) as job:
    write_scores(collect(job.experiment), job.output.scores)
