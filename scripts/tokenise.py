from tensaku.pipeline.job import start_job
from tensaku.store.files import read_lines, write_lines
from tensaku.text.tokenise import Tokeniser

with start_job(globals()) as job:
    tokeniser = Tokeniser(job.wildcards.unit, job.experiment.dictionary)
    write_lines(job.output.tokens, map(tokeniser.line, read_lines(job.input.text)))
