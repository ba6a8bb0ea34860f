from tensaku.detection.detector import open_detector
from tensaku.detection.hardware import use_threads
from tensaku.detection.scoring import score_test_set
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    use_threads(job.threads)
    detector = open_detector(job.input.model, None, job.experiment.dictionary)
    score_test_set(
        detector, job.input.test, job.input.train, job.output.detections, job.output.scores
    )
