from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tensaku.text.edits import Edit, apply, diff

TEXT = st.text("猫がをに好き", max_size=12)


def test_an_edit_holds_only_what_changes():
    assert diff("学校を行きます", "学校に行きました") == [Edit(2, 3, "に"), Edit(6, 7, "した")]


@given(TEXT, TEXT)
def test_edits_turn_the_source_into_the_correction(source, correction):
    edits = diff(source, correction)
    assert apply(source, edits) == correction
    assert all(left.end < right.start for left, right in pairwise(edits))
