"""The tables' files, against counts made by reading the sentences of conftest.py."""

import pytest


def by(rows, key, *columns):
    return {row[key]: tuple(row[column] for column in columns) for row in rows}


def test_table_4_counts_errors_and_corrections_by_type_and_operation(report):
    columns = ("Errors", "NMT char-char", "NMT char-char out of", "SMT word-word")
    assert by(report.rows("error-types.essays"), "Type", *columns) == {
        "Particle": ("2", "2", "2", "0"),
        "Redundant word": ("1", "1", "1", "0"),
        "Tense": ("1", "0", "1", "1"),
        "Deletion": ("1", "1", "1", "0"),
        "Substitution": ("3", "2", "3", "1"),
        "Total": ("4", "3", "4", "1"),
    }


def test_a_wrong_edit_counts_against_its_own_type(report):
    made = by(report.rows("edit-types.essays"), "Type", "NMT char-char", "NMT char-char out of")
    assert made["Particle"] == ("2", "3")
    assert made["Total"] == ("3", "4")


def test_table_8_has_counts_and_operations(report):
    operations = [f"Edits made {name}" for name in ("Insertion", "Deletion", "Substitution")]
    assert by(report.rows("m2.essays.word"), "System", "TP", "FP", "FN", "F0.5", *operations) == {
        "NMT char-char": ("3", "1", "1", "75.0000", "0", "1", "3"),
        "SMT word-word": ("1", "0", "3", "62.5000", "0", "0", "1"),
    }


def test_table_6_leaves_a_gap_where_a_system_lacks_a_test_set(report):
    rows = [row for row in report.rows("gleu") if row["Unit"] == "word"]
    found = {row["Test set"]: bool(row["SMT word-word"]) for row in rows}
    assert found == {"essays": True, "記号": False}


def test_table_5_and_kappa(report):
    first = next(row for row in report.rows("annotators") if row["Corpus"] == "essays")
    # Distances 1, 1, 1, 0, 1.
    assert (first["Edit distance Mean"], first["Edit distance Variance"]) == ("0.8000", "0.1600")
    kappas = by(report.rows("corpora"), "Corpus", "Agreement Kappa")
    # Agreement is 0.8, and 0.9² + 0.1² by chance; one reference has no kappa.
    assert float(*kappas["essays"]) == pytest.approx((0.8 - 0.82) / (1 - 0.82), abs=1e-4)
    assert kappas["記号"] == ("",)


def test_references_may_agree_on_a_place_and_not_on_its_correction(report):
    rows = by(report.rows("agreement.essays"), "Type", "Places", "Detection, %", "Correction, %")
    assert rows["Particle"] == ("2", "100.0000", "50.0000")
    assert rows["Total"] == ("5", "80.0000", "60.0000")


def test_each_pair_of_systems_stands_once_with_the_better_as_its_row(report):
    rows = report.rows("significance.essays.word.f05")
    assert by(rows, "System", "SMT word-word", "Unchanged text") == {
        "NMT char-char": ("12.5000", "75.0000"),
        "SMT word-word": ("", "62.5000"),
    }


def test_filter_counts_sum_to_what_was_read(report):
    assert by(report.rows("filters"), "Step", "Count") == {
        "Read": ("100",),
        "Dropped: no edit": ("10",),
        "Dropped: edit distance too large": ("15",),
        "Kept": ("75",),
    }


def test_a_stage_sums_its_jobs_time_and_takes_their_peak_memory(report):
    assert by(report.rows("stages"), "Stage", "Jobs", "Seconds", "Memory, MB") == {
        "nmt_train": ("2", "42.0000", "900"),
        "tokenise": ("1", "1.0000", "80"),
    }


def test_the_chosen_epoch_is_marked(report):
    assert [row["Model"] for row in report.rows("epochs")] == ["", "chosen", ""]
