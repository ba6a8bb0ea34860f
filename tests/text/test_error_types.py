from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tensaku.text.edits import Edit, apply, diff
from tensaku.text.error_types import TYPES, TypedEdit, alignment, classify, extract

CASES = {
    "particle": [("学校を行きます。", "学校に行きます。"), ("駅に食べた。", "駅で食べた。")],
    "verb": [("薬を食べます。", "薬を飲みます。"), ("授業が始めた。", "授業が始まった。")],
    "noun": [("猫が三人います。", "猫が三匹います。")],
    "adjective": [("水が寒いです。", "水が冷たいです。")],
    "adverb": [("とても飲みません。", "あまり飲みません。")],
    "auxiliary": [("全然食べます。", "全然食べません。"), ("犬に噛んだ。", "犬に噛まれた。")],
    "conjunction": [("雨だ。そして、行く。", "雨だ。しかし、行く。")],
    "adnominal": [("あらゆる日のことだ。", "ある日のことだ。")],
    "demonstrative": [("あの話は初耳です。", "その話は初耳です。")],
    "omitted-word": [("本読みます。", "本を読みます。"), ("雨と思う。", "雨だと思う。")],
    "redundant-word": [("赤いの花だ。", "赤い花だ。"), ("高いだと思う。", "高いと思う。")],
    "abbreviation": [("今待ってる。", "今待っている。"), ("バイトをする。", "アルバイトをする。")],
    "typo": [("私わ学生だ。", "私は学生だ。"), ("以外に安い。", "意外に安い。")],
    "orthography": [("見て下さい。", "見てください。"), ("てれびを見る。", "テレビを見る。")],
    "transliteration": [
        ("パーチイーに行く。", "パーティーに行く。"),
        ("busに乗る。", "バスに乗る。"),
    ],
    "aspect": [("京都に住みます。", "京都に住んでいます。")],
    "tense": [("昨日行きます。", "昨日行きました。"), ("去年は寒い。", "去年は寒かった。")],
    "conjugation": [("手紙を書くます。", "手紙を書きます。"), ("静か町だ。", "静かな町だ。")],
    "euphony": [("本を読みて寝た。", "本を読んで寝た。"), ("駅で待ちた。", "駅で待った。")],
    "style": [("毎日走る。", "毎日走ります。"), ("私は学生だ。", "私は学生です。")],
    "connection": [
        ("雨が降るから、行く。", "雨が降るけど、行く。"),
        ("安いと広い。", "安くて広い。"),
    ],
    "punctuation": [("はい行きます。", "はい、行きます。"), ("元気ですか", "元気ですか？")],
    "word-order": [("私は飲みます牛乳を。", "私は牛乳を飲みます。")],
    "other": [("こんにちは、寝ます。", "さようなら、寝ます。")],
}
PAIRS = [(name, *pair) for name, pairs in CASES.items() for pair in pairs]


@pytest.mark.parametrize(("name", "source", "correction"), PAIRS)
def test_each_type_is_recognised(name, source, correction):
    assert {edit.type for edit in extract(source, correction)} == {name}
    assert set(classify(source, diff(source, correction))) == {name}


def test_every_public_name_has_a_case():
    assert set(CASES) == set(TYPES)


def test_edits_are_whole_words_at_offsets_in_the_text_as_typed():
    edits = extract("𠮷田さんか\u3099　ＣＤ買うました、", "𠮷田さんか\u3099　ＣＤを買いました")
    assert edits == [
        TypedEdit(9, 9, "を", "omitted-word"),
        TypedEdit(9, 11, "買い", "conjugation"),
        TypedEdit(14, 15, "", "punctuation"),
    ]
    assert [edit.operation for edit in edits] == ["insertion", "substitution", "deletion"]


def test_words_swapped_between_sentences_have_not_moved():
    edits = extract("犬が走る。猫が寝る。", "猫が走る。犬が寝る。")
    assert [edit.type for edit in edits] == ["noun", "noun"]


@pytest.mark.parametrize("edits", [[Edit(1, 9, "")], [Edit(0, 2, ""), Edit(1, 2, "")]])
def test_edits_that_cannot_be_applied_are_refused(edits):
    with pytest.raises(ValueError, match="overlaps the edit before it or lies outside"):
        classify("猫だ。", edits)


def test_a_long_line_is_compared_in_small_windows(monkeypatch):
    cells = []
    monkeypatch.setattr(alignment, "diff", lambda a, b: cells.append(len(a) * len(b)) or diff(a, b))
    edits = extract("猫を好き。" * 2000, "猫が好き。" * 2000)
    assert edits == [TypedEdit(at, at + 1, "が", "particle") for at in range(1, 10_000, 5)]
    assert sum(cells) < 10_000**2 / 5


def test_an_insertion_longer_than_the_window_is_one_edit():
    text = "".join(chr(0x4E00 + at) for at in range(3000))
    added = "あ" * 1500
    assert list(alignment.align(text, text[:700] + added + text[700:])) == [Edit(700, 700, added)]


def test_threads_get_the_same_types():
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda case: {edit.type for edit in extract(*case[1:])}, PAIRS * 5)
    assert list(found) == [{name} for name, _, _ in PAIRS * 5]


PIECES = [
    *"猫がをてでたないっんーア、。 \0\n\u3099ｱﾞA１🍣\ud800",
    "食べ",
    "ます",
    "です",
    "高く",
    "から",
]
odd_text = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=10).map("".join)


@settings(max_examples=300)
@given(odd_text, odd_text, odd_text, odd_text)
def test_any_two_texts_give_typed_edits_that_rebuild_the_correction(before, old, new, after):
    source, correction = before + old + after, before + new + after
    edits = extract(source, correction)
    assert apply(source, edits) == correction
    assert all(one.end <= other.start for one, other in pairwise(edits))
    plain = diff(source, correction)
    names = classify(source, plain)
    assert len(names) == len(plain)
    assert {*names, *(edit.type for edit in edits)} <= set(TYPES)


repeated = st.builds(str.__mul__, st.text("猫が好き。", max_size=6), st.integers(0, 400))


@settings(max_examples=40)
@given(st.lists(repeated, max_size=3).map("".join), st.lists(repeated, max_size=3).map("".join))
def test_windows_rebuild_any_long_correction(source, correction):
    assert apply(source, alignment.align(source, correction)) == correction
