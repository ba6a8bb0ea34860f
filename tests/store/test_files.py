import pytest

from tensaku.store.files import atomic, read_lines, write_lines


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "result.txt"
    write_lines(path, ["old"])
    with pytest.raises(ZeroDivisionError):
        write_lines(path, (str(1 / n) for n in (1, 0)))
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old\n"


def test_a_folder_replaces_the_whole_of_the_old_one(tmp_path):
    for name in ("first", "second"):
        with atomic(tmp_path / "model") as partial:
            write_lines(partial / name, [])
    assert [path.name for path in (tmp_path / "model").iterdir()] == ["second"]


def test_only_a_line_feed_ends_a_line(tmp_path):
    lines = ["学生\u2028です", "先生\u0085です", "猫が\0好\rき", ""]
    write_lines(tmp_path / "lines", lines)
    assert list(read_lines(tmp_path / "lines")) == lines
