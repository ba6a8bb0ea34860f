import re
from dataclasses import replace

from tensaku.report.page import write_report

ROWS = [("私は学校を行きます。", "私は学校に行きます。"), ("１つ買いた。", "１つ買った。")]
REFERENCES = [reference for _, reference in ROWS]


def warnings(report):
    found = re.findall(r'<p class="warning".*?</p>', report.html)
    return [re.sub("<.*?>", "", warning) for warning in found]


def test_a_sound_run_has_no_warning(report):
    assert warnings(report) == []


def test_a_system_that_changes_no_more_than_widths_gets_a_warning(make_results, make_report):
    idle = {"t": [ROWS[0][0], "1つ買いた。"]}
    results = make_results({"t": ROWS}, {"nmt/char-char": idle, "smt/char-char": {"t": REFERENCES}})
    report = make_report(results)
    [warning] = warnings(report)
    assert warning.startswith("NMT char-char changed no sentence of “t”.")
    changed = [row["Changed, %"] for row in report.rows("ranking.t.word")]
    assert changed == ["100.0000", "", "0.0000"]


def test_overlap_with_training_is_counted_and_the_setting_named(make_results, make_report):
    overlap = {"dev": 3, "tests": {"t": 1}}
    results = make_results({"t": ROWS}, {"smt/char-char": {"t": REFERENCES}}, overlap=overlap)
    [warning] = warnings(make_report(results))
    assert "3 of 5 in the dev set and 1 of 2 in “t”" in warning
    assert "hold_out" in warning


def test_a_run_with_next_to_nothing_in_it(make_results, make_report):
    """One variant, one epoch, no edits, empty and long lines, an uncorrected test set, no logs."""
    lines = ["", " ", "あ" * 1100, "学生\u2028です", "猫が\0好き"]
    epochs = {"epochs": [{"epoch": 1, "gleu": 0.0, "train_loss": float("nan")}], "chosen": 1}
    tests = {"t": [(line, line) for line in lines], "other": ROWS}
    results = make_results(tests, {"nmt/char-word": {"t": lines}}, epochs=epochs, unit="char")
    for path in results.usage:
        path.unlink()
    report = make_report(replace(results, counts={}))
    assert [(row["Type"], row["Errors"]) for row in report.rows("error-types.t")] == [
        ("Total", "0")
    ]
    assert "No system has corrected “other”" in report.html
    assert "at epoch 1, chosen" in report.html
    assert "No job left a record" in report.html
    assert not re.search(r"\bnan\b", report.html)


def test_the_same_run_gives_the_same_files_and_old_tables_go(results, report, tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "ranking.renamed.word.tsv").touch()
    write_report(results, tmp_path / "report.html", tmp_path / "tables")

    def contents(folder):
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    assert (tmp_path / "report.html").read_bytes() == report.page.read_bytes()
    assert contents(tmp_path / "tables") == contents(report.tables)
