import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tensaku
from tensaku.metrics.outcomes import MatchedEdits
from tensaku.metrics.scoring import matched_edits
from tensaku.text.edits import Edit, apply
from tensaku.text.normalise import normalise, squeeze

SOURCES = ["私は学校を行きます。", "猫がが好きです。", "昨日映画を見ます。"]
REFERENCES = ["私は学校に行きます。", "猫が好きです。", "昨日映画を見ました。"]
HYPOTHESES = ["私は学校に行きます。", "猫がが好きです。", "昨日映画を見た。"]


def test_plain_japanese_scores_like_its_words():
    score = tensaku.score(SOURCES, HYPOTHESES, [[text] for text in REFERENCES])
    assert round(score.gleu, 4) == 67.4709  # the official script's, on these sentences in words
    assert (score.tp, score.fp, score.fn) == (1, 1, 2)
    assert (score.precision, score.recall, score.f05) == pytest.approx((50, 100 / 3, 500 / 11))


def test_every_key_of_the_json_can_be_reached():
    score = tensaku.score(SOURCES, HYPOTHESES, REFERENCES)
    keys = ["gleu", "precision", "recall", "f0.5", "tp", "fp", "fn", "signature"]
    assert list(score.as_dict()) == keys
    assert [score[key] for key in keys] == [getattr(score, key) for key in keys]
    assert score["f0.5"] == score.f05


@pytest.mark.parametrize(
    "references",
    [REFERENCES, np.array(REFERENCES), np.array([REFERENCES]).T, zip(REFERENCES, strict=True)],
    ids=["strings", "array", "column", "iterator"],
)
def test_references_come_in_any_ordered_container(references):
    expected = tensaku.score(SOURCES, HYPOTHESES, [[text] for text in REFERENCES])
    assert tensaku.score(tuple(SOURCES), iter(HYPOTHESES), references) == expected


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((SOURCES, HYPOTHESES[:2], REFERENCES), ValueError, "3 sentences but hypotheses has 2"),
        ((SOURCES, HYPOTHESES, [REFERENCES] * 2), ValueError, r"zip\(\*references\)"),
        ((SOURCES, HYPOTHESES, ["a", [], "c"]), ValueError, r"references\[1\] is empty"),
        (([], [], []), ValueError, "no sentences"),
        ((SOURCES, HYPOTHESES, REFERENCES, "words"), ValueError, "word, char and space"),
        (("猫です", "猫です", "猫です"), TypeError, "sources must be a list"),
        ((SOURCES, set(HYPOTHESES), REFERENCES), TypeError, "hypotheses must be a list"),
        ((["猫"], [["猫"]], ["猫"]), TypeError, r"hypotheses\[0\] must be a str, not list"),
        ((["猫"], ["猫"], [["猫", None]]), TypeError, r"references\[0\]\[1\] must be a str"),
        ((["猫"], ["猫" * 2001], ["猫"], "char"), tensaku.TensakuError, "line 1: 2,001 tokens"),
        ((["猫"], ["猫" * 20_001], ["猫"]), tensaku.TensakuError, "line 1: longer than 20,000"),
        ((["猫"], ["猫"], ["猫" * 20_001]), tensaku.TensakuError, "sentence 1 is longer"),
    ],
)
def test_misuse_is_refused_with_its_cause(arguments, error, message):
    with pytest.raises(error, match=message):
        tensaku.score(*arguments)


def test_a_line_too_long_to_correct_is_scored_when_it_comes_back_unchanged():
    source = "あいうえお" * 1000
    score = tensaku.score([source], [source], [source + "。"], "char")
    assert (score.tp, score.fp, score.fn) == (0, 0, 1)


@pytest.mark.parametrize(("unit", "mistakes"), [("word", 0), ("char", 0), ("space", 1)])
def test_width_composition_and_spacing_count_only_in_the_files_own_tokens(unit, mistakes):
    plain, typed = "2026年にがっこうへ行く!", "２０２６年に\u3000か\u3099っこうへ行く！"
    assert tensaku.score([plain], [typed], [plain], unit).fp == mistakes


def test_nothing_after_nul_is_lost():
    score = tensaku.score(["猫が\0好きだ"], ["猫が\0好きです"], ["猫が\0好きです"])
    assert (score.tp, score.fp, score.fn) == (1, 0, 0)


@pytest.mark.parametrize(
    ("unit", "tokens"),
    [
        ("word", "unit:word|dictionary:unidic-lite(756264)|normalisation:nfc+narrow"),
        ("char", "unit:char|dictionary:none|normalisation:nfc+narrow"),
        ("space", "unit:space|dictionary:none|normalisation:none"),
    ],
)
def test_the_signature_names_what_shaped_the_score(unit, tokens):
    signature = tensaku.score(["a", "b"], ["a", "b"], ["a", ["b", "c"]], unit).signature
    assert signature == f"{tokens}|references:1-2|edits:aligned|tensaku:{tensaku.__version__}"


def test_matched_edits_stand_in_the_text_as_typed():
    source = "か\u3099っこう を行く前に、２冊の本が読みます"
    hypothesis = "がっこうに行く前に、３冊の本が読みます"
    references = ["学校へ行った", "がっこうに行く前に、2冊の本を読みます"]
    assert matched_edits([source], [hypothesis], [references], "char") == [
        MatchedEdits(1, (Edit(6, 7, "に"),), (Edit(12, 13, "３"),), (Edit(16, 17, "を"),))
    ]


texts = st.text("猫がかはＡa \u3000\u3099\u0301\u0958\0", max_size=8)


@settings(max_examples=150)
@given(texts, texts, texts, st.sampled_from(["word", "char"]))
def test_matched_edits_are_as_many_as_the_counts_and_never_overlap(
    source, hypothesis, reference, unit
):
    [edits] = matched_edits([source], [hypothesis], [reference], unit)
    score = tensaku.score([source], [hypothesis], [reference], unit)
    assert tuple(map(len, (edits.tp, edits.fp, edits.fn))) == (score.tp, score.fp, score.fn)
    bounds = [at for e in in_order(edits.tp + edits.fp) for at in (e.start, e.end)]
    assert [0, *bounds, len(source)] == sorted([0, *bounds, len(source)])


plain_texts = st.text("猫がはすきＡa \u3000", max_size=10)


@settings(max_examples=150)
@given(plain_texts, plain_texts, plain_texts, st.sampled_from(["word", "char"]))
def test_the_proposed_edits_make_the_hypothesis(source, hypothesis, reference, unit):
    [edits] = matched_edits([source], [hypothesis], [reference], unit)
    # Insertions at one offset have no order between the true and the false.
    made = apply(source, in_order(edits.tp + edits.fp))
    assert sorted(squeeze(normalise(made))) == sorted(squeeze(normalise(hypothesis)))


def in_order(edits):
    return sorted(edits, key=lambda edit: (edit.start, edit.end))
