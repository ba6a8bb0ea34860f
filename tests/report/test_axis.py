from hypothesis import given
from hypothesis import strategies as st

from tensaku.report.axis import Axis


def test_ticks_are_round():
    assert Axis.around([71.3, 74.8]).ticks == [71, 72, 73, 74, 75]
    assert Axis.around([0.11, 0.38]).ticks == [0.1, 0.2, 0.3, 0.4]


@given(st.lists(st.floats(0, 1e6), min_size=1, max_size=4))
def test_any_values_lie_on_an_axis_with_a_few_ticks(values):
    axis = Axis.around(values)
    assert all(0 <= axis.at(value) <= 100 for value in values)
    assert 2 <= len(axis.ticks) <= 8
