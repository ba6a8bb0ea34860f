from tensaku.detection.package import package
from tensaku.pipeline.detection_checks import comments_file
from tensaku.pipeline.detection_results import describe_detector
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    manifest = describe_detector(job.experiment, job.input.data, job.input.trained)
    package(job.input.trained, comments_file(job.experiment.detection), manifest, job.output.model)
