from itertools import chain

from tensaku.corpus import correct_text
from tensaku.corpus.prepare import needing_no_change
from tensaku.pipeline.job import start_job
from tensaku.store.files import read_lines

with start_job(globals()) as job:
    experiment, corrections, out = job.experiment, job.input.corrections, job.output
    unchanged = needing_no_change(experiment.data.train, experiment.data.hold_out)
    lines = chain(unchanged, *map(read_lines, job.input.monolingual))
    correct_text.divide(lines, corrections, out.text, out.spared)
    correct_text.write_for_language_models(
        out.text, corrections, experiment.dictionary, experiment.seed, out.correct
    )
