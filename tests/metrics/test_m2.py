import csv

import numpy as np
import pytest

from tensaku.metrics import m2
from tensaku.metrics.files import read_gold, read_hypotheses
from tensaku.metrics.m2 import GoldEdit
from tensaku.metrics.scoring import Score
from tensaku.settings.data import Corpus


def edit(start, end, *corrections):
    return GoldEdit(start, end, tuple(map(tuple, corrections)))


def test_every_conll_2014_system_has_its_official_counts(reference_data):
    folder = reference_data / "conll2014"
    corpus = Corpus(path=folder / "test.m2")
    gold = read_gold(corpus, "space", "unidic-lite")
    table = (folder / "expected.tsv").read_text("utf-8").splitlines()
    rows = list(csv.DictReader(table, delimiter="\t"))
    assert len(rows) == 7
    for row in rows:
        lines = read_hypotheses(folder / "outputs" / row["system"], gold, corpus)
        s = Score.of(gold.statistics(gold.tokenise(lines)), "")
        counts = [s.tp, s.tp + s.fp, s.tp + s.fn]
        shares = [f"{value / 100:.4f}" for value in (s.precision, s.recall, s.f05)]
        assert [row["system"], *map(str, counts), *shares] == list(row.values())


@pytest.mark.parametrize(
    ("source", "hypothesis", "gold", "counts"),
    [
        pytest.param("abc", "ayc", [edit(1, 2, "x", "y")], (1, 0, 0), id="any alternative"),
        pytest.param("abc", "ac", [edit(1, 2, "")], (1, 0, 0), id="deletion"),
        pytest.param("abcd", "xbcy", [edit(0, 4, "xbcy")], (1, 0, 0), id="two kept inside"),
        pytest.param("abcde", "xbcdy", [edit(0, 5, "xbcdy")], (0, 2, 1), id="three are too many"),
        pytest.param("abcd", "xbcy", [], (0, 1, 0), id="near mistakes are one"),
        pytest.param("ab", "xy", [edit(0, 1, "x"), edit(1, 2, "y")], (2, 0, 0), id="split to fit"),
        pytest.param("a", "xya", [edit(0, 0, "x"), edit(0, 0, "y")], (2, 0, 0), id="one offset"),
        pytest.param("abc", "", [edit(0, 1, "")], (1, 1, 0), id="empty hypothesis"),
        pytest.param("", "x", [edit(0, 0, "x")], (1, 0, 0), id="empty source"),
    ],
)
def test_a_hypothesis_is_read_as_the_edits_that_suit_the_annotator(
    source, hypothesis, gold, counts
):
    assert m2.readings(source, hypothesis, [gold])[0].counts == counts


def test_the_annotator_is_chosen_for_the_running_total_not_for_the_sentence():
    # Alone, (1, 0, 9) has F0.5 = 36 and beats (0, 1, 0). After 5 right edits, 77 loses to 86.
    source, hypothesis = "abcdefghij", "Abcdefghij"
    annotations = [[edit(i, i + 1, source[i].upper()) for i in range(10)], []]
    [alone] = m2.choose([source], [hypothesis], [annotations])
    *_, later = m2.choose(
        ["a"] * 5 + [source], ["b"] * 5 + [hypothesis], [[[edit(0, 1, "b")]]] * 5 + [annotations]
    )
    assert (alone.annotator, later.annotator) == (0, 1)


def test_of_annotators_with_no_match_the_one_with_fewer_edits_is_chosen():
    annotations = [[edit(0, 1, "x"), edit(1, 2, "y")], [edit(0, 1, "x")], [edit(0, 1, "z")]]
    [reading] = m2.choose(["ab"], ["ab"], [annotations])
    assert reading.annotator == 1


@pytest.mark.parametrize(
    ("totals", "expected"),
    [
        ((3, 1, 2), (75, 60, 71.4286)),
        ((0, 0, 2), (100, 0, 0)),
        ((0, 2, 0), (0, 100, 0)),
        ((0, 0, 0), (100, 100, 100)),
    ],
)
def test_precision_recall_and_f05_follow_the_official_conventions(totals, expected):
    assert m2.from_totals(np.array(totals)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "hypothesis", [[f"h{i}" for i in range(200)], ["h7"] * 200], ids=["distinct", "repeated"]
)
def test_200_tokens_against_200_others_still_find_the_gold_edit(hypothesis):
    source = [f"s{i}" for i in range(200)]
    assert m2.readings(source, hypothesis, [[edit(100, 101, ["h7"])]])[0].counts == (1, 2, 0)
