import pytest

from tensaku.errors import TensakuError
from tensaku.store.state import fingerprint, open_state


def resumes(folder, data, settings):
    with open_state(folder, fingerprint([data], settings)):
        found = (folder / "epoch").exists()
        (folder / "epoch").touch()
    return found


def test_state_is_resumed_only_with_the_same_data_and_settings(tmp_path):
    state, data = tmp_path / "state", tmp_path / "data"
    data.write_text("猫")
    assert not resumes(state, data, {"seed": 1})
    assert resumes(state, data, {"seed": 1})
    assert not resumes(state, data, {"seed": 2})
    data.write_text("犬")
    assert not resumes(state, data, {"seed": 2})
    assert resumes(state, data.rename(tmp_path / "moved"), {"seed": 2})


def test_two_jobs_never_share_a_state(tmp_path):
    state = tmp_path / "state"
    with (
        open_state(state, "a"),
        pytest.raises(TensakuError, match="another job"),
        open_state(state, "a"),
    ):
        pass


@pytest.mark.parametrize(
    ("header", "message"),
    [('{"format_version": 99, "fingerprint": "a"}', "newer tensaku"), ("{", "damaged")],
)
def test_state_that_cannot_be_read_is_refused_and_kept(tmp_path, header, message):
    state = tmp_path / "state"
    state.mkdir()
    (state / "state.json").write_text(header)
    with pytest.raises(TensakuError, match=message), open_state(state, "b"):
        pass
    assert (state / "state.json").read_text() == header
