from tensaku.corpus.prepare import prepare_evaluation
from tensaku.pipeline.job import start_job

with start_job(globals()) as job:
    corpus = job.experiment.evaluation_corpus(job.wildcards.get("test"))
    prepare_evaluation(corpus, job.output.examples)
