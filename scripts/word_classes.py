from tensaku.pipeline.job import start_job
from tensaku.store.files import read_lines, write_lines
from tensaku.text.word_classes import class_line

with start_job(globals()) as job:
    lines = (class_line(line, job.experiment.dictionary) for line in read_lines(job.input.text))
    write_lines(job.output.tokens, lines)
