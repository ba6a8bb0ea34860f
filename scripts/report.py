from tensaku.pipeline.job import start_job
from tensaku.pipeline.results import collect
from tensaku.report.page import write_report

with start_job(globals()) as job:
    write_report(collect(job.experiment), job.output.page, job.output.tables)
