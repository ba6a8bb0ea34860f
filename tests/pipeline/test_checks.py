import pytest
import yaml

from tensaku.errors import TensakuError
from tensaku.pipeline.checks import check, check_gpus
from tensaku.settings.validate import parse_config
from tensaku.text.dictionary import locate

PAIRS = "猫を好き\t猫が好き\n犬を好き\t犬が好き\n鳥を好き\t鳥が好き\n"


@pytest.fixture(autouse=True)
def corpora(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"a.tsv": PAIRS, "copy.tsv": PAIRS, "b.tsv": "本が読む\t本を読む\n"}.items():
        (tmp_path / name).write_text(text)


def checked(folder, data, more=""):
    file = folder / "my.yaml"
    file.write_text(f"data:\n{data}\n{more}")
    return check(parse_config(yaml.safe_load(file.read_text())), [file], False)


GOOD = "  train: a.tsv\n  dev: a.tsv\n  test: b.tsv"


def test_every_missing_path_and_program_is_named_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    data = "  train:\n  - a.tsv\n  - gone.tsv\n  dev: lost.tsv\n  test: b.tsv"
    more = "dictionary: nowhere\nnmt: {engine: fairseq}\nsmt: {engine: moses}"
    with pytest.raises(TensakuError) as error:
        checked(tmp_path, data, more)
    for part in (
        "line 4: data.train[1]: gone.tsv",
        "line 5: data.dev: lost.tsv",
        "line 7: dictionary",
        "is not on PATH. Make a conda environment",
        "smt.moses_root is not set",
    ):
        assert part in str(error.value)


def test_an_unused_engine_needs_no_programs(tmp_path):
    assert checked(tmp_path, GOOD, "systems: [nmt]\nsmt: {engine: moses}") == []


def test_a_copy_of_dev_is_no_test_set(tmp_path):
    with pytest.raises(TensakuError, match=r"data.test.copy: holds the same sentences as dev"):
        checked(tmp_path, "  train: b.tsv\n  dev: a.tsv\n  test: {copy: copy.tsv}")


def test_line_ranges_split_a_corpus_and_an_overlap_is_reported(tmp_path):
    data = "  train: b.tsv\n  dev: {{path: a.tsv, lines: 1-2}}\n  test: {{path: a.tsv, lines: {}}}"
    assert checked(tmp_path, data.format("3-3")) == []
    assert "shares 1 of its 2 sources" in checked(tmp_path, data.format("2-3"))[0]


def test_a_bad_line_of_a_test_set_is_found_before_training(tmp_path):
    (tmp_path / "b.tsv").write_text("本が読む\t本を読む\nタブがない\n")
    with pytest.raises(TensakuError, match=r"b\.tsv, line 2"):
        checked(tmp_path, GOOD)


def test_a_test_line_too_long_to_score_is_refused_before_training(tmp_path):
    (tmp_path / "b.tsv").write_text(f"本が読む\t本を読む\n{'本。' * 1000}\t本\n")
    with pytest.raises(TensakuError, match="example 2 has 2,000 characters"):
        checked(tmp_path, GOOD)


def test_more_gpus_than_the_machine_has_are_refused():
    experiment = parse_config(yaml.safe_load(f"data:\n{GOOD}\nnmt: {{gpus: 2}}"))
    check_gpus(experiment, 2)
    with pytest.raises(TensakuError, match="asks for 2 and this machine shows 1"):
        check_gpus(experiment, 1)


def test_paths_may_start_at_home_or_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "dic").symlink_to(locate("unidic-lite"))
    (tmp_path / "b.tsv").rename("~new.tsv")
    data = "  train: ~/a.tsv\n  dev: ~/a.tsv\n  test: ~new.tsv"
    assert checked(tmp_path, data, "dictionary: ~/dic\noutput: ~out") == []


def test_an_output_below_a_file_is_refused(tmp_path):
    with pytest.raises(TensakuError, match=r"output: .*a\.tsv is a file"):
        checked(tmp_path, GOOD, "output: a.tsv/results")


def test_the_users_own_tables_are_not_replaced(tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "mine.tex").touch()
    with pytest.raises(TensakuError, match="would replace the folder tables"):
        checked(tmp_path, GOOD, "output: .")
    (tmp_path / "scores.tsv").touch()
    assert checked(tmp_path, GOOD, "output: .") == []
