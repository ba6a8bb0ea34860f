"""The rules against 200 model-labelled edits of the teacher corpus's dev set.

The labels say where an edit is: its line, which correction of that line, and its offsets in the
source. They were made without sight of the rules' output. Never tune the rules on them.
"""

import csv
from pathlib import Path

from tensaku.corpus.read import read_examples
from tensaku.settings.data import Corpus
from tensaku.text.error_types import extract

LABELS = Path(__file__).with_name("error_type_labels.tsv")


def test_85_percent_of_the_labelled_edits_get_their_type(reference_data):
    examples = list(read_examples(Corpus(path=reference_data / "teacher" / "dev.tsv")))
    labels = list(csv.DictReader(LABELS.read_text(encoding="utf-8").splitlines(), delimiter="\t"))
    right = 0
    for label in labels:
        example = examples[int(label["line"]) - 1]
        edits = extract(example.source, example.corrections[int(label["correction"]) - 1])
        expected = (int(label["start"]), int(label["end"]), label["type"])
        right += expected in [(edit.start, edit.end, edit.type) for edit in edits]
    print(f"{right} of {len(labels)} are right")
    assert len(labels) == 200
    assert right >= 170
