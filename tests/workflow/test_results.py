import json
import re
import shutil
from itertools import product

import pytest

VARIANTS = list(product(["nmt", "smt"], ["word-word", "char-char", "char-word"]))


def test_each_system_has_a_row_for_each_unit(finished):
    rows = finished.scores()
    assert len(rows) == 2 * (1 + len(VARIANTS))
    assert {(r["system"], r["tokenization"]) for r in rows if r["system"] != "source"} == set(
        VARIANTS
    )
    assert {"engine", "seed", "gleu", "precision", "recall", "f0.5", "signature"} <= set(rows[0])


def test_the_scores_are_those_of_the_score_command(finished):
    arguments = ["--corpus", "test.tsv", "--hypothesis", "results/smt/char-char/held.txt"]
    printed = json.loads(finished.tensaku("score", *arguments, "--unit", "char", "--json")[1])
    (row,) = (
        row
        for row in finished.scores()
        if (row["system"], row["tokenization"], row["unit"]) == ("smt", "char-char", "char")
    )
    assert float(row["gleu"]) == pytest.approx(printed["gleu"], abs=0.01)
    assert row["signature"] == printed["signature"]


@pytest.mark.parametrize(("system", "tokenization"), VARIANTS)
def test_awkward_test_lines_come_back_as_typed(finished, system, tokenization):
    lines = (finished.results / system / tokenization / "held.txt").read_text().split("\n")
    assert lines[8:] == ["<script>alert(1)</script>", "=1+1", "あ" * 1100, ""]


def test_the_terminal_shows_progress_and_warnings(finished):
    assert re.search(r"\[nmt_train char-char builtin\] .*poch 2.*GLEU", finished.first_run)
    assert "1 dev pair(s) with an empty side" in finished.first_run
    assert "a sentence of 1100 characters is left unchanged" in finished.first_run


def test_a_model_records_what_made_it(finished):
    record = json.loads((finished.results / "nmt/char-word/model/model.json").read_text())
    assert (record["format_version"], record["seed"], record["settings"]["layers"]) == (1, 1, 1)
    assert record["dictionary"]["name"] == "unidic-lite"
    assert set(record["data"]) == {"train.source", "train.target", "dev"}
    assert record["experiment"]["filters"]["max_edit_distance"] == 6
    assert "torch" in record["versions"]


def test_markup_in_a_sentence_is_not_markup_in_the_report(finished):
    assert "<script>alert(1)" not in (finished.results / "report.html").read_text()


def test_a_deleted_result_is_made_again_and_nothing_is_retrained(copied):
    shutil.rmtree(copied.results / "smt/word-word/model")
    (copied.results / "nmt/char-char/held.txt").unlink()
    assert copied.jobs("--dry-run") == dict.fromkeys(
        ["smt_model", "smt_correct", "nmt_correct", "scores", "report"], 1
    )


@pytest.mark.slow
def test_a_test_sentence_in_the_training_data_is_reported_or_held_out(project):
    leaked = (project.folder / "train.tsv").read_text().split("\n")[:2]
    project.write("test.tsv", leaked)
    target = "results/work/corpus/overlap.json"
    assert re.search(r"2 sentence\(s\) of the test set held .*hold_out", project.run(target))
    project.change(data={"hold_out": "test.tsv"})
    assert "also stand in the training data" not in project.run(target)
    counts = json.loads((project.results / "work/corpus/train.counts.json").read_text())
    assert counts["dropped"]["hold_out"] >= 2
