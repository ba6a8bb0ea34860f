import pytest
from hypothesis import given
from hypothesis import strategies as st

from tensaku.text.escape import escape, unescape
from tensaku.text.normalise import clusters, normalise

TRICKY = st.text(
    st.sampled_from("かはｱﾞﾟ\u3099\u309aｅe\u0301Ａ（ 　\u1100\u1161\u11a8") | st.characters()
)


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        ("２０２６年に（東京）へ行きます！", "2026年に(東京)へ行きます!"),
        ("「カタカナ」、ｶﾀｶﾅ。", "「カタカナ」、ｶﾀｶﾅ。"),
        ("か\u3099っこう", "がっこう"),
        ("えっと…①番は㈱です", "えっと…①番は㈱です"),
    ],
)
def test_only_ascii_is_narrowed(typed, normal):
    assert normalise(typed) == normal


@given(TRICKY)
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


@given(TRICKY)
def test_clusters_cover_the_text_and_normalise_as_the_whole_does(text):
    found = list(clusters(text))
    assert "".join(text[start:end] for start, end, _ in found) == text
    assert "".join(normal for _, _, normal in found) == normalise(text)


@given(st.lists(st.sampled_from(["NULL", "UNK", "<s>", "|||", "@@", "▁", "＿", "｜"]) | st.text()))
def test_escaping_is_undone(pieces):
    text = normalise("".join(pieces))
    assert unescape(escape(text)) == text


def test_no_toolkit_mark_survives_escaping():
    escaped = escape(normalise("(^_^)｜［笑］＜３ & a@@ b ▁ <s> ||| *EPS* NULL"))
    assert not set(escaped) & set("|[]<>&@▁*")
    assert "NULL" not in escaped.split()
