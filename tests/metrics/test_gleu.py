import math
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tensaku.metrics import gleu
from tensaku.metrics.scoring import GleuScorer

SOURCES = ["私 は 学校 を 行き ます 。", "猫 が が 好き です 。", "昨日 映画 を 見 ます 。"]
FIRST = ["私 は 学校 に 行き ます 。", "猫 が 好き です 。", "昨日 映画 を 見 まし た 。"]
SECOND = ["私 は 学校 へ 行き ます 。", "猫 が 大好き です 。", "昨日 、 映画 を 見 た 。"]
HYPOTHESES = ["私 は 学校 に 行き ます 。", "猫 が が 好き です 。", "昨日 映画 を 見 た 。"]


def statistics(sources, hypotheses, references):
    return gleu.statistics(
        [text.split() for text in sources],
        [text.split() for text in hypotheses],
        [[text.split() for text in texts] for texts in references],
    )


def by_sentence(*files):
    return list(zip(*files, strict=True))


@pytest.fixture(scope="module")
def jfleg(reference_data):
    return {
        path.suffix[1:]: path.read_text("utf-8").splitlines()
        for path in (reference_data / "jfleg").glob("dev.*")
    }


@pytest.mark.parametrize(("system", "official"), [("src", 38.2146), ("system", 54.1276)])
def test_jfleg_scores_are_the_official_ones(jfleg, system, official):
    references = by_sentence(*(jfleg[f"ref{n}"] for n in range(4)))
    assert round(GleuScorer(jfleg["src"], references, "space")(jfleg[system]), 4) == official


@pytest.mark.parametrize(
    ("hypotheses", "files", "official"),
    [
        (HYPOTHESES, [FIRST, SECOND], 48.7096),
        (HYPOTHESES, [FIRST], 67.4709),
        (SOURCES, [FIRST, SECOND], 0),
    ],
)
def test_a_small_corpus_scores_as_under_python_2(hypotheses, files, official):
    assert round(statistics(SOURCES, hypotheses, by_sentence(*files)).corpus_score(), 4) == official


def test_statistics_are_the_official_ten_integers():
    assert statistics(SOURCES, HYPOTHESES, by_sentence(FIRST)).rows.tolist() == [
        [7, 7, 7, 7, 6, 6, 5, 5, 4, 4],
        [6, 5, 5, 6, 3, 5, 0, 4, 0, 3],
        [6, 7, 6, 6, 4, 5, 2, 4, 1, 3],
    ]


def test_sentence_scores_are_the_official_ones():
    scores = statistics(SOURCES, HYPOTHESES, by_sentence(FIRST, SECOND)).sentence_scores()
    assert scores.round(4).tolist() == [74.4462, 37.6969, 49.3760]


@pytest.mark.parametrize(
    ("references", "draw", "python_2"),
    [(2, 0, "1100101001"), (3, 1, "1022110002"), (4, 0, "3311213112")],
)
def test_references_are_drawn_as_under_python_2(references, draw, python_2):
    assert "".join(map(str, list(gleu.draws(np.full(10, references)))[draw])) == python_2


@pytest.mark.parametrize(
    ("hypothesis", "expected"), [("a b", 100), ("a x", 0), ("a", 100 / math.e), ("", 0)]
)
def test_sentences_without_a_4_gram_are_scored_on_the_orders_they_have(hypothesis, expected):
    assert statistics(["a x"], [hypothesis], [["a b"]]).corpus_score() == pytest.approx(expected)


def literal_statistics(source, hypothesis, reference):
    row = [len(hypothesis), len(reference)]
    for n in range(1, 5):
        kept, proposed, wanted = (
            Counter(tuple(text[i : i + n]) for i in range(len(text) - n + 1))
            for text in (source, hypothesis, reference)
        )
        penalty = sum(count for gram, count in (proposed & kept).items() if gram not in wanted)
        row += [max(0, (proposed & wanted).total() - penalty), proposed.total()]
    return row


sentences = st.text("abc", max_size=9)


@settings(max_examples=150)
@given(st.lists(st.tuples(sentences, sentences, st.lists(sentences, min_size=1)), min_size=1))
def test_counting_a_corpus_at_once_is_counting_each_sentence(corpus):
    expected = [literal_statistics(s, h, r) for s, h, references in corpus for r in references]
    assert gleu.statistics(*zip(*corpus, strict=True)).rows.tolist() == expected


def test_each_sentence_draws_among_its_own_references(jfleg):
    sources, hypotheses = jfleg["src"][:100], jfleg["system"][:100]
    references = [[jfleg[f"ref{n}"][i] for n in range(1 + i % 4)] for i in range(100)]
    rows = [
        [literal_statistics(source.split(), hypothesis.split(), text.split()) for text in texts]
        for source, hypothesis, texts in zip(sources, hypotheses, references, strict=True)
    ]
    scores = []
    for draw in range(500):
        generator = random.Random(101 * draw)
        chosen = [options[int(generator.random() * len(options))] for options in rows]
        c, r, *orders = map(sum, zip(*chosen, strict=True))
        precision = math.prod(orders[::2]) / math.prod(orders[1::2])
        scores.append(100 * min(1, math.exp(1 - r / c)) * precision**0.25)
    ours = GleuScorer(sources, references, "space")(hypotheses)
    assert ours == pytest.approx(sum(scores) / 500, abs=1e-9)


@pytest.mark.parametrize(
    "files",
    [
        [SOURCES, HYPOTHESES, FIRST, SECOND, FIRST],
        [["a b x", "d e"], ["a b c", "d f"], ["a b c", "d e"]],
    ],
    ids=["three references", "no 4-gram"],
)
def test_the_gleu_package_agrees(tmp_path, files):
    paths = [tmp_path / str(number) for number in range(len(files))]
    for path, lines in zip(paths, files, strict=True):
        path.write_text("\n".join(lines) + "\n", "utf-8")
    program = Path(sys.executable).with_name("gleu")
    command = [program, "-f", "-d", "6", "-s", paths[0], "-o", paths[1], "-r", *paths[2:]]
    theirs = float(subprocess.check_output(command).split()[-1])
    ours = statistics(files[0], files[1], by_sentence(*files[2:])).corpus_score()
    assert ours == pytest.approx(theirs, abs=1e-6)
