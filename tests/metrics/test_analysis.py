import numpy as np
import pytest
from statsmodels.stats import inter_rater

from tensaku.corpus.example import Example
from tensaku.metrics.agreement import fleiss_kappa
from tensaku.metrics.analysis import Annotator, analyse

EXAMPLES = [
    Example("学校を行く", ("学校に行く", "学校へ行く", "学校に行った")),  # 1, 1 and 3 edits
    Example("猫が好き", ("猫が好き", "猫が好き", "猫が好きだ")),  # 0, 0, 1
    Example("本を２冊", ("本を2冊", "本を ２冊", "本を２冊")),  # 0, 0, 0
    Example("犬がある", ("犬がいます", "犬がある")),  # 3, 0
]


@pytest.mark.parametrize(("items", "raters", "categories"), [(207, 3, 2), (30, 2, 2), (50, 7, 5)])
def test_kappa_is_that_of_statsmodels(items, raters, categories):
    generator = np.random.default_rng(0)
    counts = generator.multinomial(raters, generator.dirichlet([0.5] * categories, items))
    assert fleiss_kappa(counts) == pytest.approx(inter_rater.fleiss_kappa(counts), abs=1e-12)


@pytest.mark.parametrize("counts", [[], [[1, 0], [0, 1]], [[2, 0], [2, 0]]])
def test_kappa_is_undefined_without_items_a_second_rater_or_a_second_verdict(counts):
    assert fleiss_kappa(counts) is None


def test_kappa_refuses_unequal_numbers_of_raters():
    with pytest.raises(ValueError, match="same number of raters"):
        fleiss_kappa([[2, 0], [2, 1]])


def test_size_counts_the_sources():
    analysis = analyse(EXAMPLES)
    assert (analysis.sentences, analysis.corrections) == (4, 11)
    assert (analysis.words, analysis.characters) == (3 + 3 + 4 + 3, 5 + 4 + 4 + 4)


def test_each_annotator_has_the_mean_and_variance_of_their_own_sentences():
    assert analyse(EXAMPLES).annotators == (
        Annotator(sentences=4, changed=2, mean=1, variance=1.5),
        Annotator(sentences=4, changed=1, mean=0.25, variance=0.1875),
        Annotator(sentences=3, changed=2, mean=4 / 3, variance=pytest.approx(14 / 9)),
    )


def test_kappa_is_on_finding_an_error_in_the_sentences_that_all_annotators_saw():
    analysis = analyse(EXAMPLES)
    assert analysis.kappa_sentences == 3
    assert analysis.kappa == pytest.approx(inter_rater.fleiss_kappa([[3, 0], [1, 2], [0, 3]]))
