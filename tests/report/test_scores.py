import csv
import subprocess
import sys

import pytest

from tensaku.corpus.prepare import load_examples
from tensaku.errors import TensakuError
from tensaku.metrics.scoring import score
from tensaku.report.scores import write_scores
from tensaku.store.files import read_lines


@pytest.fixture(scope="module")
def written(results, tmp_path_factory):
    path = tmp_path_factory.mktemp("scores") / "scores.tsv"
    write_scores(results, path)
    return path


@pytest.fixture(scope="module")
def rows(written):
    table = csv.DictReader(read_lines(written), delimiter="\t")
    return {(row["system"], row["test"], row["unit"]): row for row in table}


def test_there_is_a_row_for_each_output_and_the_source_in_both_units(rows, written):
    pairs = [("source", "essays"), ("nmt", "essays"), ("smt", "essays")]
    pairs += [("source", "記号"), ("nmt", "記号")]
    assert set(rows) == {(*pair, unit) for pair in pairs for unit in ("word", "char")}
    assert len(list(read_lines(written))) == 1 + 10


def test_a_row_holds_the_figures_worked_out_by_hand(rows):
    expected = {
        **{"tokenization": "word-word", "engine": "builtin", "seed": "7"},
        **{"tp": "1", "fp": "0", "fn": "3", "precision": "100.0000", "recall": "25.0000"},
        "f0.5": "62.5000",  # 1.25 * 1 * 0.25 / (0.25 * 1 + 0.25)
        "changed": "20.0000",
        "gleu_p": "1.0000",  # exchanging the one sentence that differs leaves the same gap
    }
    assert expected.items() <= rows["smt", "essays", "word"].items()


@pytest.mark.parametrize("unit", ["word", "char"])
def test_gleu_and_signature_are_those_of_the_score_command(rows, results, unit):
    examples = load_examples(results.tests["essays"])
    output = list(read_lines(results.variants[0].outputs["essays"]))
    expected = score([e.source for e in examples], output, [e.corrections for e in examples], unit)
    row = rows["nmt", "essays", unit]
    assert float(row["gleu"]) == pytest.approx(expected.gleu, abs=1e-4)
    assert float(row["gleu_low"]) < expected.gleu < float(row["gleu_high"])
    assert row["signature"] == expected.signature


def test_writing_again_gives_the_same_bytes(results, written, tmp_path):
    write_scores(results, tmp_path / "again.tsv")
    assert (tmp_path / "again.tsv").read_bytes() == written.read_bytes()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.txt", b"a\nb\n", r"t\.txt: 2 lines, but the test set t has 1 sentence"),
        ("t.txt", b"\xff\n", r"t\.txt: not valid UTF-8"),
        ("model/model.json", b"{", r"model\.json: damaged"),
        ("model/model.json", b"{}", r"model\.json: damaged \(engine: "),
        ("../../t.jsonl", b"[1]\n", r"t\.jsonl: damaged"),
    ],
)
def test_a_damaged_file_is_named_with_the_cause(make_results, tmp_path, name, content, message):
    results = make_results({"t": [("猫", "犬")]}, {"smt/char-char": {"t": ["猫"]}})
    (results.variants[0].model.parent / name).write_bytes(content)
    with pytest.raises(TensakuError, match=message):
        write_scores(results, tmp_path / "scores.tsv")
    assert not list(tmp_path.iterdir())


def test_describing_results_imports_no_heavy_library():
    heavy = {"fugashi", "jinja2", "numpy", "pydantic"}
    code = f"import sys, tensaku.report.results; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
